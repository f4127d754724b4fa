"""Who an agent is: its goals and limits and, one click deeper, its scope, permissions and signature."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.words import ACTIONS, sentence
from psos.app.ui.controls import Fold, TextBox, fact
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.tabs import scroll_to, work_for
from psos.app.ui.widgets import Button, Label, card, column, frame, led_by, row
from psos.app.wording import moment
from psos.core.governance.audit import OWNER
from psos.core.governance.known_good import Good
from psos.core.identity.heredity import domains_in_words
from psos.core.identity.profile import Action, Life, Origin, Profile
from psos.core.inference.jobs import Role

DORMANT = {
    Life.QUARANTINED: "You did not make this agent. It can do nothing until you activate it.",
    Life.RETIRED: "This agent is retired, and takes no work.",
}
MADE = {
    "clone": "As a clone of",
    "derive": "From the template",
    "recombine": "By combining",
    "fork": "As a fork of",
}


@dataclass(frozen=True)
class Standing:
    profile: Profile
    model: str
    release: str
    good: Good | None
    has_moved_on: bool = False  # from the last known good


class ProfileTab(AgentTab[Standing]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._rulebook = desk.host.rulebook
        self._facts: dict[str, Label] = {}
        self._title, self._work = Label(kind="heading"), Label(selectable=True)
        self._goal = TextBox("Your goal", "Such as: keep my papers ready for the tax return", lines=2)
        self._saved, self._refusal = "", Label(kind="error")
        self._save = Button("Save the goal", self._save_goal, "primary")
        self._goal.textChanged.connect(lambda: self._save.setVisible(self._goal.toPlainText() != self._saved))
        self._save.hide()
        self._permissions = {action: QCheckBox(words) for action, words in ACTIONS.items()}
        grid = QGridLayout()
        for at, (action, box) in enumerate(self._permissions.items()):
            box.clicked.connect(partial(self._permit, action))
            grid.addWidget(box, at // 3, at % 3)
        self._restore = Button(
            "Go back to it…", self._offer_to_restore, name="Go back to the last known good release"
        )
        self._release = Fold(
            "Release", *self._said("Model", "Now on", "Last known good"), row(self._restore, None)
        )
        goals = card(
            "Goals",
            Label("Where two conflict, the earlier one wins.", "small"),
            *self._said("1. Safety", "2. Mission"),
            fact("3. Your goal", self._goal, led_by(self._refusal, None, self._save)),
            fact("4. The task", Label("What you asked for, as each task's contract fixes it.")),
            *self._said("5. Improvement"),
        )
        details = column(
            Fold("Limits", *self._said("Not for", "Stops when", "Never changes")),
            Fold("Scope", *self._said("Domains", "Kinds of work", "Takes", "Delivers", "Risk")),
            Fold(
                "Permissions", Label("The most that it may ever do, whatever its Auto-Index.", "small"), grid
            ),
            Fold("Signature", *self._said("Profile", "Identity", "Public key")),
            self._release,
            spacing=2,
            margin=14,
        )
        self._life, self._origin = Label(), Fold("Origin", *self._said("Made", "Inherited", "Left out"))
        activate = Button("Activate", self._activate, "primary")
        self._dormant = frame(led_by(self._life, activate, margin=12), "notice")
        self._dormant.hide()
        details.insertWidget(0, self._origin)
        top = column(self._title, self._work, self._dormant, spacing=6)
        self.setLayout(column(self.problem, top, goals, frame(details, "card"), spacing=16))

    def reveal_release(self) -> None:
        self._release.button.setChecked(True)
        scroll_to(self._release)

    def load(self) -> Standing:
        doors, profile = self.desk.host.doors, self._rulebook.profiles.get(self.agent)
        if not (model := doors.models.active().get(Role.CHAT)):
            return Standing(profile, "", "", None)
        release = doors.releases.active(profile.name, model.fingerprint).id
        if not (good := doors.governance.known_good.of(profile.name, model.fingerprint)):
            return Standing(profile, model.name, release, None)
        approvals = (d for track in doors.lineage.activation.tracks() for d in doors.lineage.line(track))
        is_newer = any(good.excludes(approval, profile, model.fingerprint) for approval in approvals)
        return Standing(profile, model.name, release, good, is_newer or good.release != release)

    def present(self, found: Standing) -> None:
        profile = found.profile
        self._title.say(profile.title or profile.name)
        self._work.say(
            f"It works on: {', '.join(profile.scope.task_kinds)}." if profile.scope.task_kinds else ""
        )
        self._life.say(DORMANT.get(profile.life, ""))
        self._dormant.setVisible(profile.life in DORMANT)
        self._origin.setVisible(bool(profile.origin))
        for name, text in (_described(found) | _heritage(profile.origin)).items():
            self._facts[name].say(text)
        for action, box in self._permissions.items():
            box.setChecked(action in profile.scope.permissions)
        self._restore.setEnabled(found.has_moved_on)
        untouched = self._goal.toPlainText().strip() in (self._saved, profile.goals.owner)
        self._saved = profile.goals.owner
        if untouched and self._goal.toPlainText() != self._saved:
            self._goal.setPlainText(self._saved)
        self._save.setVisible(not untouched)

    def _said(self, *names: str) -> list[QWidget]:
        self._facts |= {name: Label(selectable=True) for name in names}
        return [fact(name, self._facts[name]) for name in names]

    def _activate(self) -> None:
        self.desk.change(partial(self.desk.host.foundry.activate, self.agent))

    def _save_goal(self) -> None:
        def saved() -> None:
            self._refusal.say("")
            self._goal.setFocus()
            self.renew()

        work_for(
            self.desk,
            partial(self._rulebook.set_goal, self.agent, self._goal.toPlainText()),
            saved,
            self._refusal.say,
        )

    def _permit(self, action: Action, *_: object) -> None:
        allowed = self._permissions[action].isChecked()
        self.change(partial(self._rulebook.permit, self.agent, action, allowed))

    def _offer_to_restore(self) -> None:
        def restore(form: Form) -> None:
            work_for(self.desk, partial(self._rulebook.restore, self.agent), form.finish, form.complain)

        advice = Label(
            "The agent goes back to the settings and versions with which it last finished a checked task. "
            "Your rules and its memories stay."
        )
        Form(self, "Go back to the last known good release?", [advice], "Go back", restore)


def _heritage(origin: Origin | None) -> dict[str, str]:
    if not origin:
        return {}
    by = "" if origin.by == OWNER else f", at the proposal of {origin.by}"
    once = " It retires after one finished task." * origin.is_ephemeral
    return {
        "Made": f"{MADE[origin.how]} {' and '.join(origin.parents)}, {moment(origin.made)}{by}.{once}",
        "Inherited": "\n".join(origin.inherited),
        "Left out": "\n".join(origin.left_out),
    }


def _described(found: Standing) -> dict[str, str]:
    profile, goals, scope, good = found.profile, found.profile.goals, found.profile.scope, found.good
    if not good:
        known = "None yet. A task that passes its checks confirms one."
    else:
        which = f"Release {good.release[:8]}" if found.has_moved_on else "This one"
        known = f"{which}, confirmed {moment(good.since)}."
    return {
        "1. Safety": " ".join(goals.safety),
        "2. Mission": goals.mission,
        "5. Improvement": goals.improvement,
        "Not for": sentence(goals.not_for),
        "Stops when": sentence(goals.stop_when),
        "Never changes": sentence(goals.never_changes),
        "Domains": sentence((domains_in_words(scope),)),
        "Kinds of work": sentence(scope.task_kinds),
        "Takes": sentence(scope.inputs),
        "Delivers": sentence(scope.outputs),
        "Risk": "It may do what cannot be undone, such as send mail."
        if scope.irreversible
        else "It does only what can be undone.",
        "Profile": f"Version {profile.version}, from the {profile.template} template. "
        "Your Ed25519 signature on it holds.",
        "Identity": profile.identity,
        "Public key": " ".join(
            profile.public_key[at : at + 8] for at in range(0, len(profile.public_key), 8)
        ),
        "Model": found.model or "None yet. Choose one in Settings.",
        "Now on": f"Release {found.release[:8]}" if found.release else "None",
        "Last known good": known,
    }
