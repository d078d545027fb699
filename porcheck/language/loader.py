"""Files and their imports to a `Theory`."""

import os
from pathlib import Path

import theories
from porcheck.kernel.located import Span
from porcheck.language import file_errors
from porcheck.language.builder import ImportLine
from porcheck.language.errors import InputError
from porcheck.language.limits import MAX_DEPTH, MAX_FILE_BYTES
from porcheck.language.parser import parse_declarations
from porcheck.language.theory import Import, Theory

BUNDLED_FOLDER = Path(theories.__file__).resolve().parent


def bundled_theories() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED_FOLDER.glob("*.por"))}


def is_bundled(span: Span | None) -> bool:
    return span is not None and os.path.dirname(os.path.realpath(span.file)) == str(BUNDLED_FOLDER)


def load_theory(file_or_name: str | Path) -> Theory:
    """Read a file or, if there is none of that name, the bundled theory."""
    path, bundled = Path(file_or_name), bundled_theories()
    if not _is_file(path):
        if str(file_or_name) not in bundled:
            raise file_errors.no_theory(file_or_name, bundled)
        path = bundled[str(file_or_name)]
    return _Loader().read(path, None)


def parse_theory(text: str, file: str = "<text>", folder: Path = Path()) -> Theory:
    """Imports are looked for in `folder`, then among the bundled theories."""
    return _Loader().parse(text, file, folder, identity="")


def load_import(name: str) -> Import:
    """What `import name` gives in the current folder."""
    return _Loader().imported(ImportLine(name), Path())


def _is_file(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isdir(path)  # `Path.exists` raises on a very long name.


class _Loader:
    def __init__(self) -> None:
        self._read: dict[Path, Theory] = {}
        self._open: list[Path] = []

    def read(self, path: Path, wanted_at: Span | None) -> Theory:
        real = path.resolve()
        if real in self._open:
            cycle = [*self._open[self._open.index(real) :], real]
            raise InputError("import cycle: " + " -> ".join(p.name for p in cycle), wanted_at)
        if len(self._open) > MAX_DEPTH:
            raise InputError(f"imports nest more than {MAX_DEPTH} levels deep", wanted_at)
        if real not in self._read:
            self._open.append(real)
            self._read[real] = self.parse(_text_of(path, wanted_at), str(path), path.parent, str(real))
            self._open.pop()
        return self._read[real]

    def parse(self, text: str, file: str, folder: Path, identity: str) -> Theory:
        lines = parse_declarations(text, file)
        imports = tuple(self.imported(line, folder) for line in lines if isinstance(line, ImportLine))
        return Theory(tuple(line for line in lines if not isinstance(line, ImportLine)), imports, identity)

    def imported(self, line: ImportLine, folder: Path) -> Import:
        path, bundled = folder / f"{line.name}.por", bundled_theories()
        if not _is_file(path):
            if line.name not in bundled:
                raise file_errors.no_import(line.name, line.span, path, bundled)
            path = bundled[line.name]
        return Import(line.name, self.read(path, line.span), span=line.span)


def _text_of(path: Path, wanted_at: Span | None) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes", wanted_at)
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", wanted_at) from None
    except UnicodeDecodeError as error:
        raise file_errors.not_utf8(path, error) from None
