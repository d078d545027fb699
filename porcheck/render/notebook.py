"""Verdicts as HTML fragments for a notebook. All text is escaped."""

from collections.abc import Iterable
from html import escape

from porcheck.render.terminal import Detail, argument_lines, finding_lines, remark_lines, summary_text
from porcheck.verdicts import Report, Status, Verdict

_COLOURS = {
    Status.PROVED: "#1a7f37",
    Status.ASSUMED: "#0969da",
    Status.UNKNOWN: "#9a6700",
    Status.VACUOUS: "#8250df",
    Status.REFUTED: "#cf222e",
}
# The class keeps a notebook's MathJax from reading `$` in a citation as mathematics.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def verdict_html(verdict: Verdict) -> str:
    return _FRAME.format(_details(verdict, unfolded=True))


def report_html(report: Report) -> str:
    """Whatever needs attention starts unfolded."""
    quiet = (Status.PROVED, Status.ASSUMED)
    parts = [_details(v, unfolded=v.status not in quiet or bool(v.warnings)) for v in report]
    ending = _lines([*(f"warning: {warning}" for warning in report.warnings), summary_text(report)])
    return _FRAME.format("".join(parts) + ending)


def _details(verdict: Verdict, unfolded: bool) -> str:
    rows = "".join(
        _row(escape(f.name), _status(f.status), _lines(finding_lines(f, verdict.span, Detail.STEPS)))
        for f in verdict.obligations
    )
    heading = f"{_status(verdict.status)} {escape(verdict.kind)} <code>{escape(verdict.name)}</code>"
    table = f"<table>{rows}</table>" if rows else ""
    readings = (f"{step.span}: step.{number}: {step.text}" for number, step in enumerate(verdict.read_as, 1))
    body = table + _lines([*readings, *argument_lines(verdict), *remark_lines(verdict)])
    return f"<details{' open' * unfolded}><summary>{heading}</summary>{body}</details>"


def _row(*cells: str) -> str:
    return "<tr>" + "".join(f'<td style="text-align: left">{cell}</td>' for cell in cells) + "</tr>"


def _status(status: Status) -> str:
    return f'<b style="color: {_COLOURS[status]}">{status}</b>'


def _lines(lines: Iterable[str]) -> str:
    return "".join(f'<div style="white-space: pre-wrap">{escape(line)}</div>' for line in lines)
