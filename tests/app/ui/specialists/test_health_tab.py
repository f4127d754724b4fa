from psos.core.links import Link
from psos.progress import Watch

LETTER = "20 March 2024\n\nFerritin 9 ug/L (15-150)\n\nTake ramipril 5 mg once daily.\n"


def test_the_owner_goes_from_an_empty_tab_to_a_quote_a_term_a_question_and_a_reminder(owner, write):
    desk = owner.workspace.desk
    desk.link_wanted.emit(Link(kind="health", id="timeline"))
    owner.sees("No health records yet")
    desk.host.librarian.add([write("letter.txt", LETTER)], Watch(), "health", "")
    desk.refresh()
    owner.click("Open the source letter.txt: Ferritin")
    owner.wait(owner.workspace.viewer.isVisible)

    owner.click("Terms")
    owner.type("A term", "ferritin")
    owner.click("Explain")
    owner.sees("a language model wrote")

    owner.click("Visit list")
    owner.type("Something that you want to ask", "I can't breathe")
    owner.click("Add to the list")
    owner.sees("get urgent care at once")
    owner.sees("Your own worries")

    owner.click("Reminders")
    owner.click("Remind me: Take ramipril")
    owner.click("Go on")
    owner.sees("I do not choose the times")
    owner.type("When", "8am")
    owner.click("Go on")
    owner.click("Approve")
    owner.sees("Every day at 08:00")
