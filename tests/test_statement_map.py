"""The table of the POR paper's statements leaves none out, and names only checks that exist."""

import re
from pathlib import Path

import porcheck

TESTS = Path(__file__).parent
PAGE = (TESTS.parent / "docs" / "statements-por.md").read_text(encoding="utf-8")
ROWS = [
    line.strip("| ").split(" | ") for line in re.findall(r"^\| [A-Z]\w+ [\dA]\.\d+ \|.*", PAGE, re.MULTILINE)
]
STATEMENTS_BY_SECTION = {"2": 6, "3": 15, "4": 12, "A": 5}


def test_every_numbered_statement_has_a_full_row():
    numbers = {f"{section}.{n + 1}" for section, count in STATEMENTS_BY_SECTION.items() for n in range(count)}
    assert {row[0].split()[1] for row in ROWS if not row[0].startswith("Section")} == numbers
    for _, part, kind, check in ROWS:
        assert part and check and kind in ("proved", "exact", "rule", "assumed")


def test_the_checks_exist():
    sources = "".join(path.read_text(encoding="utf-8") for path in TESTS.rglob("test_*.py"))
    assert set(re.findall(r"`(test_\w+)`", PAGE)) <= set(
        re.findall(r"^def (test_\w+)", sources, re.MULTILINE)
    )
    for theory in ("canonical", "separations", "por_bounds", "known_bounds"):
        named = set(re.findall(rf"`{theory}\.(\w+)`", PAGE))
        assert named and named <= {declaration.name for declaration in porcheck.load(theory)}
