"""Builds ICS files."""

from psos.core.calendars import calendars, ics


def event(title, *lines, uid=None):
    return "\r\n".join(("BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", *lines, "END:VEVENT"))


def calendar(*parts):
    return "\r\n".join(("BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""))


def read_in_this_process(monkeypatch):
    def work_out(data, around, watch):
        return ics.programme_of(data, around - calendars.BEHIND, around + calendars.AHEAD)

    monkeypatch.setattr(calendars, "work_out", work_out)
