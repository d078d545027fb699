"""The Language Server Protocol, over standard input and output."""

import asyncio
import os
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from porcheck.editor.checker import Checker
from porcheck.editor.cursor import Cursor, Hover
from porcheck.editor.places import Note, Place
from porcheck.editor.reading import Reading
from porcheck.editor.session import Session

_EDIT_SECONDS = 0.002  # Edits that queued up during one reading then make one more, and not one each.
_VERDICT_SECONDS = 0.02
_DISK_SECONDS = 1.0
_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "type": types.CompletionItemKind.TypeParameter,
    "variable": types.CompletionItemKind.Variable,
    "import": types.CompletionItemKind.Module,
    "paradigm": types.CompletionItemKind.Class,
    "world": types.CompletionItemKind.Struct,
}
_AtCursor = types.HoverParams | types.DefinitionParams | types.CompletionParams


def serve(checker: Checker, incoming: int, outgoing: int) -> bool:
    """Whether the editor asked it to stop, and did not just go away."""
    server = _Server(checker)
    # Not closed here: a thread may still be reading.
    server.connection.start_io(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb"))
    return server.was_shut_down


class _Server:
    def __init__(self, checker: Checker) -> None:
        self._checker, self._session = checker, Session()
        self._uris: dict[Path, str] = {}  # of the open files, as the editor spells them
        self._versions: dict[str, int] = {}
        self._published: dict[str, object] = {}
        self._timer: asyncio.TimerHandle | None = None
        self.was_shut_down = False
        # Whole texts: to apply a change, pygls would also end a line at a form feed or U+2028.
        self.connection = LanguageServer("porcheck", version("porcheck"), types.TextDocumentSyncKind.Full)
        for method, handler in {
            types.INITIALIZED: self._start,
            types.SHUTDOWN: self._shut_down,
            types.TEXT_DOCUMENT_DID_OPEN: self._edited,
            types.TEXT_DOCUMENT_DID_CHANGE: self._edited,
            types.TEXT_DOCUMENT_DID_CLOSE: self._closed,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
            types.TEXT_DOCUMENT_COMPLETION: self._completion,
        }.items():
            # pygls marks what it is given, which a method does not allow.
            self.connection.feature(method)(lambda params, handler=handler: handler(params))

    def _start(self, _: object) -> None:
        loop = asyncio.get_running_loop()
        self._checker.listen(
            lambda message: loop.call_soon_threadsafe(self._take, message),
            lambda: loop.call_soon_threadsafe(self._lose_checker),
        )
        self._look_at_disk()

    def _shut_down(self, _: object) -> None:
        self.was_shut_down = True
        self._checker.want(())

    def _lose_checker(self) -> None:
        text = "porcheck: the process that gives verdicts has died; restart the language server"
        self.connection.window_show_message(types.ShowMessageParams(types.MessageType.Error, text))

    def _look_at_disk(self) -> None:
        asyncio.get_running_loop().call_later(_DISK_SECONDS, self._look_at_disk)
        if self._session.look_at_disk():
            self._update_within(0)

    def _edited(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._uris[_path(uri)], self._versions[uri] = uri, params.text_document.version
        self._session.put(_path(uri), self.connection.workspace.get_text_document(uri).source)
        self._update_within(_EDIT_SECONDS)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self._uris.pop(_path(params.text_document.uri), None)
        self._versions.pop(params.text_document.uri, None)
        self._session.drop(_path(params.text_document.uri))
        self._update_within(_EDIT_SECONDS)

    def _take(self, message: object) -> None:
        self._checker.take(message)
        self._update_within(_VERDICT_SECONDS)

    def _update_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._timer and self._timer.when() > loop.time() + seconds:
            self._timer.cancel()
            self._timer = None
        self._timer = self._timer or loop.call_later(seconds, self._update)

    def _update(self) -> None:
        self._timer = None
        if self.was_shut_down:
            return
        self._session.read()
        self._checker.want(self._session.jobs())
        notes = {self._uri(path): found for path, found in self._session.notes(self._checker.results).items()}
        for uri in dict.fromkeys((*notes, *self._uris.values(), *self._published)):
            found, reading = notes.get(uri, ([], None))
            number = self._versions.get(uri)
            if self._published.get(uri) != (number, found):
                self._published[uri] = number, found
                shown = [self._diagnostic(note, reading) for note in found] if reading else []
                self.connection.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, shown, number)
                )

    def _diagnostic(self, note: Note, reading: Reading) -> types.Diagnostic:
        severity = types.DiagnosticSeverity(note.severity)
        where = self._range(note.place, reading)
        return types.Diagnostic(where, note.message, severity, code=note.code, source="porcheck")

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        cursor, reading = self._cursor(params)
        if not (hover := cursor.hover(self._checker.results)):
            return None
        abilities = self.connection.client_capabilities.text_document
        formats = (abilities and abilities.hover and abilities.hover.content_format) or ()
        return types.Hover(_markup(hover, formats), self._range(hover.place, reading))

    def _definition(self, params: types.DefinitionParams) -> list[types.Location]:
        cursor, reading = self._cursor(params)
        return [types.Location(self._uri(p.file), self._range(p, reading)) for p in cursor.definitions()]

    def _completion(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        return [
            types.CompletionItem(
                offer.word,
                kind=_KINDS.get(offer.kind, types.CompletionItemKind.Function),
                documentation=offer.text or None,
            )
            for offer in self._cursor(params)[0].completions()
        ]

    def _cursor(self, params: _AtCursor) -> tuple[Cursor, Reading]:
        path, at = _path(params.text_document.uri), params.position
        reading = self._session.reading_of(path) or Reading(path)
        line = _line(reading, path, at.line)
        codec = self.connection.workspace.position_codec
        column = codec.position_from_client_units([f"{line}\n"], types.Position(0, at.character)).character
        return Cursor(reading, path, at.line, min(column, len(line))), reading

    def _range(self, place: Place, reading: Reading) -> types.Range:
        line, codec = _line(reading, place.file, place.line), self.connection.workspace.position_codec
        start, end = (codec.client_num_units(line[:column]) for column in (place.start, place.end))
        return types.Range(types.Position(place.line, start), types.Position(place.line, end))

    def _uri(self, path: Path) -> str:
        return self._uris.get(path) or path.absolute().as_uri()


def _path(uri: str) -> Path:
    """A text that has no file yet imports from the server's folder."""
    return Path(to_fs_path(uri) or os.path.abspath(quote(uri, safe="")))


def _line(reading: Reading, path: Path, number: int) -> str:
    return "".join(reading.lines.get(path, ())[number : number + 1])


def _markup(hover: Hover, formats: Sequence[types.MarkupKind]) -> types.MarkupContent:
    if types.MarkupKind.Markdown not in formats:
        return types.MarkupContent(types.MarkupKind.PlainText, _joined((*hover.paragraphs, hover.source)))
    source = hover.source and _fenced(hover.source, "por")
    return types.MarkupContent(types.MarkupKind.Markdown, _joined((*map(_inert, hover.paragraphs), source)))


def _inert(text: str) -> str:
    """Markdown that shows this text. Only code in backticks keeps its meaning.

    Nothing is escaped, since Neovim would show the backslashes.
    """
    prose = re.sub(r"`[^`\n]+`(?!`)|(?<=[^\W_])_(?=[^\W_])", "", text)
    return _fenced(text, "text") if re.search(r"[\\`*_\[\]<>&#|~$]", prose) else text.replace("\n", "  \n")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max((3, *(len(run) + 1 for run in re.findall("`+", text))))
    return f"{fence}{language}\n{text}\n{fence}"


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
