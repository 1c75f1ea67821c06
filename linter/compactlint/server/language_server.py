"""The protocol's messages, and what each one sets off."""

import asyncio
import gc
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from compactlint import __version__
from compactlint.base.finding import Finding
from compactlint.base.paths import absolute
from compactlint.base.source import SUFFIXES
from compactlint.server.session import Session
from compactlint.server.translation import Translator

_PAUSE_SECONDS = 0.005  # long enough to read the edits that queued up during a check, so that they cost one more
_WATCHED = ("**/.gitignore", f"**/*.{{{','.join(suffix[1:] for suffix in SUFFIXES)}}}")


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("compactlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.session = Session()
        self._findings: list[Finding] = []
        self._problems: set[str] = set()
        self._published: set[str] = set()
        self._pending: asyncio.TimerHandle | None = None

    def take_text(self, uri: str) -> None:
        if path := _path_of(uri):
            self.session.edit(path, self.workspace.get_text_document(uri).source)
            self.check_soon()

    def check_soon(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._check)

    def quick_fixes(self, uri: str, wanted: types.Range) -> list[types.CodeAction]:
        if self._pending:  # A fix must fit the text as it is now.
            self._pending.cancel()
            self._check()
        translator, path = self._translator(), _path_of(uri)
        return [
            translator.quick_fix(finding, finding.fix)
            for finding in self._findings
            if finding.fix
            and finding.location.path == path
            and all(edit.location.cell is None for edit in finding.fix.edits)
            and (place := translator.range(finding.location)).start <= wanted.end
            and wanted.start <= place.end
        ]

    def _check(self) -> None:
        self._pending = None
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        self._findings, problems = self.session.check([path for uri in uris if (path := _path_of(uri))])
        for problem in sorted(set(problems) - self._problems):
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"compactlint: {problem}"))
        self._problems = set(problems)
        self._publish()

    def _publish(self) -> None:
        """A finding shows where the text to change is, which may be a file that is not open."""
        translator = self._translator()
        by_uri: dict[str, list[types.Diagnostic]] = {self._uri_of(path): [] for path in self.session.overlays}
        for finding in self._findings:
            by_uri.setdefault(self._uri_of(finding.location.path), []).append(translator.diagnostic(finding))
        versions = {document.uri: document.version for document in self.workspace.text_documents.values()}
        for uri in sorted(by_uri.keys() | self._published):
            report = types.PublishDiagnosticsParams(uri, by_uri.get(uri, []), version=versions.get(uri))
            self.text_document_publish_diagnostics(report)
        self._published = set(by_uri)

    def _translator(self) -> Translator:
        return Translator(self.session.overlays, self.workspace.position_codec, self._uri_of)

    def _uri_of(self, path: str) -> str:
        """An open document keeps the editor's own spelling of its URI."""
        uris = (document.uri for document in self.workspace.text_documents.values())
        return next((uri for uri in uris if _path_of(uri) == path), Path(path).as_uri())


def _path_of(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return path and absolute(path)


def _watch_files(server: Server, params: types.InitializedParams) -> None:
    abilities = server.client_capabilities.workspace
    if abilities and abilities.did_change_watched_files and abilities.did_change_watched_files.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(glob) for glob in _WATCHED])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([registration]))


def _edited(server: Server, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)


def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    if path := _path_of(params.text_document.uri):
        server.session.close(path)
        server.check_soon()


def _disk_changed(server: Server, params: object) -> None:
    server.session.forget_disk()
    server.check_soon()


def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    kinds = params.context.only
    is_wanted = kinds is None or types.CodeActionKind.QuickFix in kinds
    return server.quick_fixes(params.text_document.uri, params.range) if is_wanted else []


def serve() -> None:
    gc.set_threshold(200_000, 20, 100)  # An editor needs short pauses, where a single run needs few.
    server = Server()
    server.feature(types.INITIALIZED)(_watch_files)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_edited)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_edited)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    for method in (
        types.TEXT_DOCUMENT_DID_SAVE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
    ):
        server.feature(method)(_disk_changed)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(
        _code_actions
    )
    server.start_io()
