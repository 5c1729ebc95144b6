"""Keeps the open documents checked, and answers the editor's requests."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ldslint import __version__
from ldslint.checker import FileResult
from ldslint.runtime import internal_fault
from ldslint.server import inspection
from ldslint.server.inspection import Buffer
from ldslint.server.translation import SOURCE, Translator
from ldslint.server.watch import Watch
from ldslint.server.worker import Worker
from ldslint.source import SourceFile

T = TypeVar("T")

_TYPING_PAUSE_SECONDS = 0.15
_POLL_SECONDS = 1.0


@dataclass
class _Revision:
    """One version of an open document, and its check."""

    buffer: Buffer
    translator: Translator
    watch: Watch
    check: asyncio.Task[FileResult]


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since edits would be applied to lines as Python splits them: at form feeds.
        whole_texts = lsp.TextDocumentSyncKind.Full
        super().__init__(SOURCE, __version__, text_document_sync_kind=whole_texts)
        self.worker = Worker()
        self.revisions: dict[str, _Revision] = {}
        self.epoch = 0
        self.slow: set[str] = set()  # documents whose last check outlasted a pause in typing

    def revise(self, uri: str, delay: float = 0) -> None:
        """Drops whatever is under way for the document, and checks it as it is now."""
        document = self.workspace.get_text_document(uri)
        path = os.path.abspath(to_fs_path(uri) or "untitled.cl")
        buffer = Buffer(path, document.source, self.epoch)
        translator = Translator(uri, SourceFile(path, buffer.text), document.position_codec)
        stale = self.revisions.get(uri)
        if stale:
            stale.check.cancel()
        check = asyncio.create_task(self._check(uri, document.version, delay))
        self.revisions[uri] = _Revision(
            buffer, translator, stale.watch if stale else Watch(path), check
        )

    def close(self, uri: str) -> None:
        self.slow.discard(uri)
        if revision := self.revisions.pop(uri, None):
            revision.check.cancel()
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    async def settled(self, uri: str) -> _Revision | None:
        """Once it is checked. None if it changed meanwhile: the request's positions are stale."""
        revision = self.revisions.get(uri)
        while revision:
            await asyncio.wait([revision.check])
            latest = self.revisions.get(uri)
            if latest is revision:
                break
            revision = latest if latest and latest.buffer.text == revision.buffer.text else None
        return revision

    async def ask(self, question: Callable[[], T]) -> T | None:
        try:
            return await self.worker.run(question)
        except Exception as error:
            message = lsp.LogMessageParams(lsp.MessageType.Error, _cause(error))
            self.window_log_message(message)
            return None

    async def poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if stale := [uri for uri, each in self.revisions.items() if each.watch.has_changed()]:
                self.reload(stale)

    def reload(self, uris: list[str]) -> None:
        self.epoch += 1
        for uri in uris:
            self.revise(uri)
        workspace = self.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)

    async def _check(self, uri: str, version: int | None, delay: float) -> FileResult:
        revision = self.revisions[uri]
        await asyncio.sleep(delay)
        self.slow.add(uri)
        start = time.monotonic()
        try:
            result = await self.worker.run(partial(inspection.findings, revision.buffer))
        except Exception as error:
            result = FileResult(revision.buffer.path, errors=[_cause(error)])
        if time.monotonic() - start < _TYPING_PAUSE_SECONDS:
            self.slow.discard(uri)
        revision.watch.follow(result.dependencies)
        shown = revision.translator.diagnostics(result)
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, shown, version))
        return result


def _cause(error: Exception) -> str:
    if isinstance(error, BrokenProcessPool):
        return "the process that checks this file died"
    return internal_fault(error)


server = Server()
_background: list[asyncio.Task[None]] = []


@server.feature(lsp.INITIALIZED)
def _initialized(_: lsp.InitializedParams) -> None:
    _background.append(asyncio.create_task(server.poll()))


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.epoch += 1
    server.revise(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.revise(uri, _TYPING_PAUSE_SECONDS if uri in server.slow else 0)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: lsp.DidSaveTextDocumentParams) -> None:
    if params.text_document.uri in server.revisions:
        server.reload([params.text_document.uri])


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    revision = await server.settled(params.text_document.uri)
    if revision is None:
        return None
    position = revision.translator.position_from(params.position)
    found = await server.ask(partial(inspection.description, revision.buffer, position))
    client = server.client_capabilities.text_document
    formats = (client.hover.content_format or ()) if client and client.hover else ()
    return revision.translator.hover(*found, lsp.MarkupKind.Markdown in formats) if found else None


@server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
async def _hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
    revision = await server.settled(params.text_document.uri)
    if revision is None:
        return []
    conflicts = await server.ask(partial(inspection.conflicts, revision.buffer))
    return revision.translator.hints(conflicts or [], params.range)


@server.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION,
    lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]),
)
async def _actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    if params.context.only and lsp.CodeActionKind.QuickFix not in params.context.only:
        return []
    revision = await server.settled(params.text_document.uri)
    # Some editors ask at every move of the cursor.
    if not (revision and revision.translator.may_have_fixes(revision.check.result(), params.range)):
        return []
    result = await server.ask(partial(inspection.findings_with_fixes, revision.buffer))
    return list(revision.translator.quick_fixes(result, params.range)) if result else []


def serve() -> None:
    try:
        server.start_io()
    finally:
        server.worker.stop()
