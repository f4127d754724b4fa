"""How answers and their sources are put to the owner, in the window and in the terminal alike."""

from psos.agents.answering.answer import Answer, Status

STANDINGS = {
    Status.WRITING: "Checking",
    Status.DECLINED: "Not in your documents",
    Status.UNVERIFIED: "Unverified: not from your documents",
    Status.STOPPED: "Stopped, and unverified",
    Status.FAILED: "Failed",
    Status.ERASED: "Removed with the document that it came from",
}
SURE, FAIRLY_SURE = 0.8, 0.55


def standing(answer: Answer) -> str:
    if answer.status is not Status.ANSWERED:
        return STANDINGS[answer.status]
    word = (
        "Confident"
        if answer.confidence >= SURE
        else "Fairly sure"
        if answer.confidence >= FAIRLY_SURE
        else "Unsure"
    )
    return f"{word} ({answer.confidence:.0%})"


def place(path: str, page: int | None) -> str:
    return f"{path}, page {page}" if page else path
