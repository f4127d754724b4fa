"""A written tool's standing, tests and receipts in the owner's words, for the window and the terminal."""

from psos.app.wording import moment
from psos.app.workshop import Exhibit
from psos.core.release.receipts import Decision, Outcome
from psos.core.workshop.rack import Standing
from psos.core.workshop.testing import Result, Test
from psos.text.counting import counted

STANDINGS = {
    Standing.PROPOSED: "Waiting for you",
    Standing.ACTIVE: "In use",
    Standing.FAILED: "Failed its tests",
    Standing.REJECTED: "Turned down",
    Standing.SUPERSEDED: "Replaced",
    Standing.ROLLED_BACK: "Rolled back",
}
TESTS = {
    Test.VALID: "Your examples",
    Test.BAD: "Bad input",
    Test.EFFECTS: "Side effects",
    Test.LIMITS: "The largest input",
}
VERDICTS = {"activate": "approved", "reject": "refused", "roll back": "rolled back"}
CAUTION = "Tests show that it is right on your examples, and no more. Read the code before you approve it."


def origin(exhibit: Exhibit) -> str:
    version, design = exhibit.version, exhibit.version.design
    author = "your own code" if design.is_owners_code else f"written by the {design.agent} agent"
    return f"Version {design.number}, {author}, {moment(version.made)}. Kept in {version.domain}."


def tally(exhibit: Exhibit, test: Test) -> str:
    if not (results := exhibit.report.of(test)):
        return f"{TESTS[test]}: not reached"
    failed = sum(not result.ok for result in results)
    verdict = f"{failed} of {len(results)} failed" if failed else f"{counted(len(results), 'test')} passed"
    return f"{TESTS[test]}: {verdict}"


def result(exhibit: Exhibit, found: Result) -> str:
    is_held_back = found.example and found.example.is_held_back and not exhibit.version.design.is_owners_code
    return f"{'✓' if found.ok else '✗'} {found}{' Held back from the model.' if is_held_back else ''}"


def receipts(exhibit: Exhibit) -> list[str]:
    lines = []
    for receipt in exhibit.receipts:
        if isinstance(receipt, Decision):
            who = "You" if receipt.approver == "owner" else "The kernel"
            lines.append(
                f"{moment(receipt.at)}: {who} {VERDICTS[receipt.verdict]} it. Receipt {receipt.key}."
            )
        elif receipt.outcome is not Outcome.COMMITTED:
            lines.append("That did not take effect.")
    return lines
