"""Verdicts as JSON. Every key is always present, and none is ever dropped."""

from typing import Any

from porcheck.kernel.located import Span
from porcheck.verdicts import Finding, Report, Verdict, Witness

JSON_FORMAT = 1


def report_json(report: Report) -> dict[str, Any]:
    return {"results": [verdict_json(verdict) for verdict in report], "warnings": list(report.warnings)}


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "kind": verdict.kind,
        "name": verdict.name,
        "status": verdict.status.value,
        "failed": list(verdict.failed),
        "assumes": list(verdict.assumes),
        "holes": list(verdict.holes),
        "witness": _witness(verdict.witness),
        "value": verdict.value,
        "reason": verdict.reason,
        "steps": list(verdict.steps),
        "warnings": list(verdict.warnings),
        "obligations": [_finding(finding) for finding in verdict.obligations],
        "read_as": [{"text": step.text, "position": position_json(step.span)} for step in verdict.read_as],
        "position": position_json(verdict.span),
        "seconds": round(verdict.seconds, 3),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "name": finding.name,
        "status": finding.status.value,
        "witness": _witness(finding.witness),
        "reason": finding.reason,
        "steps": list(finding.steps),
        "position": position_json(finding.span),
    }


def _witness(witness: Witness | None) -> dict[str, Any] | None:
    if witness is None:
        return None
    return {
        "message": witness.message,
        "values": dict(witness.values),
        "position": position_json(witness.span),
    }


def position_json(span: Span | None) -> dict[str, Any] | None:
    return None if span is None else {"file": span.file, "line": span.line, "column": span.column}
