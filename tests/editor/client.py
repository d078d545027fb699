"""A real client of `porcheck lsp`, with the few moves of an editor."""

import asyncio
import re
import sys
from functools import lru_cache
from itertools import count

from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

PATIENCE = 60  # seconds


def units(text):
    return len(text.encode("utf-16-le")) // 2


@lru_cache(maxsize=1)  # Each note looks up its line.
def _split(text):
    return re.split(r"\r\n?|\n", text)


class Editor:
    def __init__(self, patience=PATIENCE):
        self._patience = patience
        self.client, self.texts, self._versions, self._shown = make_test_lsp_client(), {}, count(1), {}
        self._sent, self._news = {}, asyncio.Event()
        features = self.client.protocol.fm.features
        features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda params: self._published(params)

    async def start(self, *options, launch=("-m", "porcheck"), environment=None):
        await self.client.start_io(sys.executable, *launch, "lsp", *options, env=environment)
        await self.client.initialize_session(
            types.InitializeParams(client_capabilities("visual-studio-code"))
        )
        return self

    async def stop(self):
        await self.client.shutdown_session()
        await self.client.stop()

    @property
    def process(self):
        return self.client._server

    def _published(self, params):
        self._shown[params.uri] = params
        self._news.set()

    def type(self, path, text):
        """Opens the file with this text, or replaces its text. Nothing is saved."""
        uri, version = path.as_uri(), next(self._versions)
        if path in self.texts:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(uri, path.suffix[1:], version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[path], self._sent[uri] = text, version

    def close(self, path):
        del self.texts[path], self._sent[path.as_uri()]
        document = types.TextDocumentIdentifier(path.as_uri())
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def notes(self, path, until=lambda notes: True):
        """The code, the underlined text and the message of each, once they are of the latest text."""
        async with asyncio.timeout(self._patience):
            while True:
                shown = self._shown.get(path.as_uri())
                if shown and shown.version == self._sent.get(shown.uri):
                    notes = [(d.code, self.text_at(path, d.range), d.message) for d in shown.diagnostics]
                    if until(notes):
                        return notes
                self._news.clear()
                await self._news.wait()

    async def verdicts(self, path):
        return await self.notes(path, lambda notes: all(code != "checking" for code, _, _ in notes))

    def text_at(self, path, where):
        line = self._lines(path)[where.start.line].encode("utf-16-le")
        return line[2 * where.start.character : 2 * where.end.character].decode("utf-16-le")

    def _lines(self, path):
        return _split(self.texts[path] if path in self.texts else path.read_text("utf-8"))

    def _at(self, path, marked):
        """`marked` is text of the file, with `§` for the cursor."""
        before, after = marked.split("§")
        number, line = next((n, line) for n, line in enumerate(self._lines(path)) if before + after in line)
        column = units(line[: line.index(before + after)] + before)
        return types.TextDocumentIdentifier(path.as_uri()), types.Position(number, column)

    async def hover(self, path, marked):
        hover = await self.client.text_document_hover_async(types.HoverParams(*self._at(path, marked)))
        return hover and hover.contents.value

    async def definitions(self, path, marked):
        return await self.client.text_document_definition_async(
            types.DefinitionParams(*self._at(path, marked))
        )

    async def completions(self, path, marked):
        document, position = self._at(path, marked)
        params = types.CompletionParams(text_document=document, position=position)
        return {item.label for item in await self.client.text_document_completion_async(params)}
