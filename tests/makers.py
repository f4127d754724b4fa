"""Somebody else, who makes lineage files and has no vault here."""

import hashlib
from datetime import date
from functools import cache

from psos.core.identity.profile import templates
from psos.core.identity.signing import Signer
from psos.core.lineages import files
from psos.core.lineages.chain import Chain
from psos.core.lineages.composing import content_of
from psos.core.lineages.published import Claim, Results
from psos.core.release.release import shipped

BOAST = Claim(cases=1000, right=1000, right_before=10, gain=0.99, had_private_words=False)


@cache
def plain():
    results = Results(tasks_done=900, tasks_failed=0, versions_approved=9, versions_rolled_back=0)
    content = content_of(templates()["daily"], shipped(), {}, results)
    return content.but(skills={"answer": content.skills["answer"]})


def tuned(threshold, **changes):
    skill = plain().skills["answer"]
    settings = skill.settings | {"confidence.threshold": float(threshold)}
    return plain().but(skills={"answer": skill.but(settings=settings, claim=BOAST, **changes)})


class Maker:
    def __init__(self, name="Ada"):
        self.name, self.signer = name, Signer(self)
        self.key = self.chain().key

    def derived(self, purpose):
        return hashlib.sha256(self.name.encode()).digest()

    def chain(self, *contents):
        chain = Chain(public_key=self.signer.public_key)
        for content in contents:
            chain = chain.extended(content, self.signer, date(2026, 5, 1))
        return chain

    def write(self, path, *contents):
        path.write_bytes(files.encoded(self.chain(*contents)))
        return path
