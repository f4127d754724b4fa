"""Whether something to be kept names a medicine or a condition. It reads no record, so it can come first."""

import re

from psos.text.terms import fold

MEDICINE = re.compile(
    r"\b(?:meds|medic(?:ation|ine)s?(?! (?:cabinet|ball|lecture|exam|course))|pills?|prescriptions?|inhalers?"
    r"|insulin|anti(?:biotic|depressant|histamine|coagulant)s?|painkillers?|steroids?|statins?|epi-?pens?"
    r"|chemo\w*|dialysis|hrt|eye ?drops|blood thinners?|beta[- ]?blockers?|contracepti\w+|birth control"
    r"|(?:take|took|taken|taking) (?:\S+ ){0,3}(?:tablets?|capsules?|doses?)(?! (?:to|in for|back)\b)"
    r"|(?:thyroid|pressure|heart|iron|water|sleeping|cholesterol|allergy) (?:tablets?|capsules?)"
    r"|aspirin|paracetamol|acetaminophen|naproxen|codeine|morphine|tramadol|lithium(?![- ](?:ion|batter))"
    r"|digoxin|clopidogrel|allopurinol|methotrexate|tamoxifen|salbutamol|albuterol|ventolin|sertraline"
    r"|bupropion|methylphenidate|ritalin|adderall|ozempic|wegovy|prozac|zoloft|xanax|valium|synthroid|lipitor"
    r"|eliquis|xarelto|tylenol|advil|o?estradiol|o?estrogen|testosterone|\d+ ?(?:mg|mcg|micrograms?|iu)"
    # The stems of generic names.
    r"|\w{2,}(?:statin|pril|sartan|olol|dipine|azole|formin|cillin|[mx][ya]cin|cycline|oxetine|faxine|opram"
    r"|azepam|zolam|thyroxine|farin|parin|xaban|gliptin|gliflozin|glutide|profen|fenac|triptan|triptyline"
    r"|apine|idone|isolone|isone|asone|sonide|semide|thiazide|tidine|tadine|irizine|pentin|gabalin|trigine"
    r"|lukast|dronate|clovir|[uix]mab|tinib))\b"
)
CONDITION = re.compile(
    r"\b(?:diabet\w+|prediabet\w+|asthma\w*|(?<!tropic of )cancer|tumou?rs?|epilep\w+|migraines?|eczema"
    r"|(?<!great )depression|anxiety|adhd|autis\w+|bipolar|schizo\w+|ptsd|ocd|anorexia|bulimia|insomnia"
    r"|dementia|copd|ibs|pcos|hiv|herpes|covid|gout|lupus|co?eliac|glaucoma|cataracts?|hernia|angina"
    r"|pneumonia|sciatica|tinnitus|vertigo|reflux|ulcers?|apno?ea|menopause|pregnan\w+|miscarriage|ivf"
    r"|allerg(?:y|ies|ic)|thyroid|blood (?:pressure|sugar)|cholesterol|(?:hyper|hypo)(?:tension|thyroid\w*)"
    r"|(?:hashimoto|crohn|parkinson|alzheimer|raynaud|sjogren|meniere|hodgkin)['’]?s|disease|syndrome"
    r"|infection|(?:heart|kidney|liver) (?:failure|condition|attack)|fibrillation|arrhythmia|psoriasis"
    # The endings of their names.
    r"|\w{3,}itis|(?!academia|bohemia)\w{2,}emia|(?!nostalgia)\w{2,}algia|\w{3,}opathy"
    r"|\w*(?:carcin|melan|lymph|sarc|myel|aden)oma|\w*(?:scler|fibr|thromb|sten|cirrh|por|metri|arthr)osis)\b"
)
ERRAND = re.compile(
    r"(?i)\b(?:pick\w* up|collect|fetch|buy|(?:re-?)?order|refill|renew|pack|call|ring|phone)\b"
)
DOSING = re.compile(r"(?i)\b(?:tak(?:e|ing)|use|inject|apply|inhale|swallow|give|double|skip|stop)\b")
CARE = re.compile(
    r"(?i)\b(?:\w+(?:ologist|iatrist|therapist|oscopy)|biopsy|scan|results?|blood|tests?|surge\w+|hospital"
    r"|clinic|letter|told|said|asked|dose|tablets)\b"
)
HABITS = {"start_habit": "health_reminder", "tick_habit": "remember"}  # what the health agent makes of each


def is_a_plain_errand(text: str) -> bool:
    """Such as ringing the dentist, which sounds like health and tells nothing of it."""
    return bool(ERRAND.search(text)) and not (DOSING.search(text) or CARE.search(text) or is_private(text))


def is_private(text: str) -> bool:
    return bool(MEDICINE.search(said := fold(text)) or CONDITION.search(said))
