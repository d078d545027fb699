"""The `# expect:` lines of the files in tests/cases, and the verdicts to set against them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from porcheck.check.declaration import check_declaration
from porcheck.check.settings import Settings
from porcheck.language.loader import load_theory, parse_theory
from porcheck.language.resolve import resolve

CASES = Path(__file__).parent / "cases"
# Searches are bounded by counts, so a generous clock changes no verdict and keeps a slow machine out of it.
PATIENT = Settings(timeout=300)
_EXPECTATION = re.compile(r"^# expect: (\w+) ?(\S*)\n\w+ (\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    path: Path
    name: str
    status: str
    detail: str

    def __str__(self):
        return f"{self.path.stem}.{self.name}"


def cases():
    return [
        Case(path, name, status, detail)
        for path in sorted(CASES.rglob("*.por"))
        for status, detail, name in _EXPECTATION.findall(path.read_text(encoding="utf-8"))
    ]


@cache
def catalog_of(path):
    return resolve(load_theory(path))


def verdict_of(path, name, settings=PATIENT):
    catalog = catalog_of(path)
    return check_declaration(catalog.statements.get(name) or catalog.paradigms[name], catalog, settings)


def verdict_on(text, settings=PATIENT):
    """The verdict on the last declaration of a text, which may import the files of cases/paradigms."""
    catalog = resolve(parse_theory(text, folder=CASES / "paradigms"))
    return check_declaration(catalog.own[-1], catalog, settings)
