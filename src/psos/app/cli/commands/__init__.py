"""Every command, in the order of the help text."""

from psos.app.cli.commands import (
    accounts,
    agenda,
    agents,
    asking,
    bench,
    broker,
    chats,
    constitution,
    corrections,
    courses,
    decks,
    foundry,
    goals,
    growth,
    library,
    marking,
    memories,
    models,
    practice,
    releases,
    selves,
    servers,
    study,
    tasks,
    tutoring,
    upkeep,
    vault,
    withdrawal,
    writing,
)

COMMANDS = {
    command.name: command
    for module in (
        *(vault, models, library, asking, chats, corrections, writing),
        *(tasks, practice, agenda, constitution, foundry, agents, broker, selves, memories, accounts, servers),
        *(courses, study, decks, growth, goals),
        *(tutoring, marking),
        *(releases, withdrawal, upkeep, bench),
    )
    for command in module.COMMANDS
}
GROUPS = {
    "passphrase": "change the passphrase, or recover from its loss",
    "domain": "list and add domains",
    "model": "add, list and test models",
    "library": "list, view and move documents",
    "collection": "group documents",
    "chat": "hold, find and manage conversations",
    "wrong": "say that an answer or a task is wrong, and see what you have said",
    "write": "draft, rewrite, shorten, translate and export",
    "task": "list, inspect, steer and resume tasks",
    "todo": "keep to-dos and reminders",
    "schedule": "have a task done later, or regularly",
    "constitution": "read, change and try out your rules",
    "agent": "list, make and retire agents, and set what each may read, do and reach",
    "memory": "see and change what agents remember",
    "account": "keep the mail server and web tokens that tasks may use",
    "mcp": "add servers of tools, and give their tools to agents",
    "course": "make, edit, import and export courses",
    "ability": "see and edit what you can do, alone and with help",
    "goal": "keep your goals, in order of priority",
    "release": "see, approve and roll back the versions that practice makes",
    "audit": "read and verify the audit log",
    "bench": "measure quality and speed",
}
