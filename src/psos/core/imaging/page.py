"""A report as one web page, with its figures inside it."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from html import escape

from psos.core.imaging.report import Report

STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:46em;margin:2em auto;padding:0 1em;color:#22252e}"
    "img{width:100%}table{border-collapse:collapse}pre{white-space:pre-wrap;overflow-wrap:anywhere}"
    "td,th{padding:.25em 1.2em .25em 0;text-align:left;border-bottom:1px solid #dfe2ea}"
)


def as_page(report: Report, figure: Callable[[str], bytes]) -> bytes:
    return "\n".join(_lines(report, figure)).encode()


def _tagged(tag: str, *texts: str) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts if text or tag == "td")


def _lines(report: Report, figure: Callable[[str], bytes]) -> Iterator[str]:
    yield f'<!doctype html><html lang="en"><meta charset="utf-8"><style>{STYLE}</style>'
    yield _tagged("title", report.heading) + _tagged("h1", report.heading)
    yield _tagged("p", report.summary, *(f"Assumed: {assumed}" for assumed in report.assumed))
    for section in report.sections:
        yield _tagged("h2", section.heading) + _tagged("p", section.text)
        if table := section.table:
            rows = [_tagged("th", *table.header), *(_tagged("td", *row) for row in table.rows)]
            yield f"<table><tr>{'<tr>'.join(rows)}</table>"
        if section.figure:
            data = b64encode(figure(section.figure)).decode()
            yield f'<p><img alt="{escape(section.heading)}" src="data:image/png;base64,{data}">'
    yield _tagged("h2", "To run it again") + _tagged("p", report.provenance)
    yield _tagged("pre", f"psos imaging rerun {report.id}", report.protocol.model_dump_json(indent=2))
    yield _tagged("pre", "\n".join(f"{digest}  {path}" for path, digest in report.inputs.items()))
