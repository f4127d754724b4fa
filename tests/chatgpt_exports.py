"""Builds ChatGPT exports."""

import json
import zipfile

BEGAN = 1_700_000_000.5


def message(role, *parts, kind="text", **more):
    return {"author": {"role": role}, "content": {"content_type": kind, "parts": list(parts)}, **more}


def conversation(name, *said, **more):
    """One line of messages. Bare texts are the owner's and ChatGPT's in turn, and are their own ids."""
    nodes, last = {"root": {"message": None, "parent": None}}, "root"
    for at, one in enumerate(said):
        key = one if isinstance(one, str) else f"node {at}"
        body = message(("user", "assistant")[at % 2], one) if isinstance(one, str) else one
        nodes[key], last = {"message": {"create_time": BEGAN + at} | body, "parent": last}, key
    times = {"create_time": BEGAN, "update_time": BEGAN + len(said)}
    return {"conversation_id": name, "title": name, "mapping": nodes, "current_node": last} | times | more


def export(path, *conversations, files=None):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (files or {"conversations.json": list(conversations)}).items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path
