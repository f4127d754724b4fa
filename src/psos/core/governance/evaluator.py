"""The evaluator: looks at what is really there, and alone can say that a step worked. Doubt means no."""

from collections.abc import Callable

from psos.core.governance.budgets import OverBudget
from psos.core.tasks.checks import Check, Finding
from psos.errors import Cancelled, Halted, PsosError
from psos.text.counting import counted
from psos.text.plain import decoded
from psos.text.terms import words
from psos.vault.library.content import Content


class Evaluator:
    """It reads files with the library's readers, which share no code with the tools that wrote them."""

    def __init__(
        self,
        data: Callable[[str], bytes],
        content: Callable[[str], Content],
        exit_status: Callable[[str], int | None],
    ) -> None:
        self._data, self._content, self._exit_status = data, content, exit_status

    def examine(self, check: Check) -> Finding:
        try:
            return self._examine(check)
        except (Cancelled, Halted, OverBudget):  # these say nothing about the result
            raise
        except (PsosError, OSError):
            return Finding(what=f"{check.subject} could not be read back", ok=False)

    def _examine(self, check: Check) -> Finding:
        if check.kind == "succeeded":
            status = self._exit_status(check.subject)
            return Finding(what=f"{check.phrases[0]} ended with status {status}", ok=status == 0)
        if check.kind == "rows":
            rows = sum(len(table.lines) for table in self._content(check.subject).tables)
            wanted = "" if rows == check.count else f", not {check.count}"
            return Finding(
                what=f"{check.subject} reads back with {counted(rows, 'row')}{wanted}", ok=not wanted
            )
        path = check.subject
        laid_out = path.lower().endswith((".docx", ".pdf", ".xlsx"))
        text = "".join(words(self._content(path).text if laid_out else decoded(path, self._data(path)).text))
        if missing := [phrase for phrase in check.phrases if "".join(words(phrase)) not in text]:
            return Finding(what=f"{check.subject} reads back without “{missing[0][:60]}”", ok=False)
        return Finding(what=f"{check.subject} reads back with what it should say", ok=True)
