"""The actions that the palette offers, in the order in which it first lists them."""

from functools import partial
from typing import TYPE_CHECKING, cast

from psos.app.ui.chat.page import PRIVATE_KEYS
from psos.app.ui.moving.actions import back_up_now, export_everything, set_up_backups
from psos.app.ui.palette.actions import Action
from psos.app.ui.sidebar import LOCK_KEYS, PAGE_KEYS, PICTURES
from psos.app.ui.tasks.stopping import STOP_KEYS
from psos.app.ui.today.calendars import pick_calendars
from psos.app.ui.window import QUIT_KEYS, Window

if TYPE_CHECKING:
    from psos.app.ui.workspace import Workspace

ALSO = {
    "Today": "brief agenda approvals events",
    "Library": "documents files",
    "Learn": "courses study cards exams goals",
    "Write": "drafts",
    "Specialists": "health imaging reviews week habits",
    "Agents": "memories tools",
    "Improve": "practice versions",
    "Constitution": "rules",
    "Activity": "tasks history audit log",
    "Settings": "preferences options model passphrase domains accounts desktop autostart",
}


def offered(workspace: "Workspace") -> list[Action]:
    desk, on = workspace.desk, workspace.on
    add_files, add_folder = workspace.indexing.pick_files, workspace.indexing.pick_folder
    pages = [
        Action(
            page, picture, partial(workspace.turn_to, page), PAGE_KEYS[page], f"go to {ALSO.get(page, '')}"
        )
        for page, picture in PICTURES.items()
    ]
    return [
        Action("New chat", "plus", on("Chat", workspace.chat.begin), "Ctrl+N", "ask question"),
        Action(
            "New private chat",
            "eye-slash",
            on("Chat", workspace.chat.begin_private),
            PRIVATE_KEYS,
            "incognito",
        ),
        Action("New to-do or reminder", "bell", partial(workspace.turn_to, "Today"), also="add todo remind"),
        Action("New draft", "pen-nib", on("Write", workspace.write.begin), also="write letter"),
        Action("Add documents…", "file-plus", add_files, also="import files"),
        Action("Watch a folder…", "eye", workspace.indexing.watch_folder, also="follow sync"),
        Action("Add a folder…", "folder-plus", add_folder, also="import documents"),
        Action(
            "Add a calendar…", "calendar-plus", partial(pick_calendars, workspace, desk), also="import ics"
        ),
        Action(
            "Import from ChatGPT…",
            "download-simple",
            on("Chat", workspace.chat.import_chatgpt),
            also="history",
        ),
        Action("Back up now", "archive", partial(back_up_now, workspace, desk), also="backup"),
        *pages,
        Action("Set up backups…", "archive", partial(set_up_backups, workspace, desk), also="schedule"),
        Action("Export everything…", "export", partial(export_everything, workspace, desk), also="leave"),
        Action("Stop all work", "stop-circle", desk.halt, STOP_KEYS, "halt agents"),
        Action("Resume all agents", "play-circle", workspace.resume),
        Action("Lock", "lock-simple", partial(workspace.lock, False), LOCK_KEYS, "hide"),
        Action("Seal the vault", "lock-key", partial(workspace.lock, True), also="drop keys"),
        Action("Quit", "power", lambda: cast(Window, workspace.window()).quit(), QUIT_KEYS, "exit close"),
    ]
