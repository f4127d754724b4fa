"""How answers, their sources and tasks are put to the owner, in the window and in the terminal alike."""

from datetime import datetime

from psos.agents.answering.answer import Answer, Status
from psos.core.identity.profile import Action
from psos.core.routing.route import Route
from psos.core.tasks.task import Mode, State, Task

STANDINGS = {
    Status.WRITING: "Checking",
    Status.DECLINED: "Not in your documents",
    Status.UNVERIFIED: "Unverified: not from your documents",
    Status.RECORDED: "From my records",
    Status.TASK: "Task",
    Status.STOPPED: "Stopped, and unverified",
    Status.FAILED: "Failed",
    Status.ERASED: "Removed with what it came from",
}
SURE, FAIRLY_SURE = 0.8, 0.55
TASK_STANDINGS = {
    State.WORKING: "At work",
    State.WAITING: "Waiting for you",
    State.PAUSED: "Paused",
    State.DONE: "Done",
    State.BLOCKED: "Blocked",
    State.FAILED: "A check failed",
    State.UNDONE: "Undone",
}
MODES = {
    Mode.DELEGATE: ("Delegate", "I ask only when your rules say so"),
    Mode.COPILOT: ("Copilot", "you agree to each step"),
    Mode.TUTOR: ("Tutor", "you do it, with questions and hints"),
    Mode.COACH: ("Coach", "you do it, with a plan before and feedback after"),
    Mode.EXAMINER: ("Examiner", "you do it once, with no help"),
}
ACTIONS = {
    Action.PLAN: "plan",
    Action.READ: "read",
    Action.WRITE: "make changes",
    Action.TEST: "run code",
    Action.RECOVER: "repair a step",
    Action.INSTALL: "install",
    Action.NETWORK: "use the network",
    Action.MESSAGE: "send a message",
    Action.DEPLOY: "deploy",
    Action.SPEND: "spend money",
    Action.CALCULATE: "calculate",
    Action.INFER: "use the model",
}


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


def task_standing(task: Task) -> str:
    if task.assignment:
        return "Your turn"
    if task.state is State.DONE and task.practice:
        right = [step.right for step in task.practice]
        return "Done by you" if all(right) else "Partly right" if any(right) else "Not right"
    checked = [
        bool(step.findings) and all(finding.ok for finding in step.findings)
        for step in task.steps
        if step.state == "done"
    ]
    if task.state is State.DONE and any(checked):
        return "Done and checked" if all(checked) else "Done, partly checked"
    return TASK_STANDINGS[task.state]


def moment(seconds: float, short: bool = False) -> str:
    """To follow a verb: "tomorrow at 09:00", "on Fri 3 May at 09:00". `short` is for a narrow list."""
    then, now = datetime.fromtimestamp(seconds).astimezone(), datetime.now().astimezone()
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((then.date() - now.date()).days)
    day = f"{then.day} {then:%b}" + (f" {then.year}" if then.year != now.year else "")
    if short:
        return f"{then:%H:%M}" if near == "today" else day
    return f"{near or f'on {then:%a} {day}'} at {then:%H:%M}"


def shortened(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1].rstrip()}…"


def place(path: str, page: int | None) -> str:
    return f"{path}, page {page}" if page else path


def taken_by(route: Route | None) -> str:
    return f"{route.title}: {route.why}" if route and route.agent else ""
