"""docs/trust.md lists the trusted files with their sizes, and they stay small.

Run this file as a script to write today's sizes into the page.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "trust.md"
_TABLE = re.compile(r"^\| `(porcheck/\w+)/` \| lines .*\n.*\n((?:\|.*\n)+)", re.MULTILINE)
_ROW = re.compile(r"^\| (.*?) \| ([\d,]+) \|", re.MULTILINE)


def size(paths):
    return sum(bool(line.strip()) for path in paths for line in path.read_text("utf-8").splitlines())


def files_in(folder, text):
    return [ROOT / folder / name for cell, _ in _ROW.findall(text) for name in re.findall(r"`(.+?)`", cell)]


def with_sizes(table):
    def row(match):
        paths = files_in(table[1], table[2] if match[1] == "all" else match[0])
        return f"| {match[1]} | {size(paths):,} |"

    return table[0].replace(table[2], _ROW.sub(row, table[2]))


def listed():
    return {folder: files_in(folder, rows) for folder, rows in _TABLE.findall(PAGE.read_text("utf-8"))}


def test_every_file_of_the_kernel_and_the_meaning_is_listed():
    for folder in ("porcheck/kernel", "porcheck/meaning"):
        assert sorted(listed()[folder]) == sorted((ROOT / folder).rglob("*.py"))


def test_the_sizes_are_those_of_today():
    page = PAGE.read_text("utf-8")
    assert _TABLE.sub(with_sizes, page) == page


def test_the_trusted_part_is_small():
    assert size(listed()["porcheck/kernel"]) <= 3_500
    assert sum(map(size, listed().values())) <= 8_500


if __name__ == "__main__":
    PAGE.write_text(_TABLE.sub(with_sizes, PAGE.read_text("utf-8")), "utf-8")
