"""Drives the real server over stdio, with pygls's client."""

import asyncio
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import wraps

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import TextDocument

from workspace.samples import CLEARING, FAULTY, FAULTY_EDIT, SOUND, SPREAD_OUT, WRONG_BETA


class Editor(LanguageClient):
    def __init__(self, root):
        super().__init__("editor", "1")
        self.root = root
        self.messages = asyncio.Queue()
        self.registrations = asyncio.Queue()
        self._reports = defaultdict(asyncio.Queue)
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda got: self._reports[got.uri].put_nowait(got))
        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda got: self.messages.put_nowait(got.message))
        self.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda got: self.registrations.put_nowait(got))

    def uri(self, name):
        return (self.root / name).as_uri()

    def open(self, name, text):
        item = types.TextDocumentItem(self.uri(name), "python", 1, text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        document = types.VersionedTextDocumentIdentifier(2, self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def identifier(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def diagnostics(self, name, *, hints=False):
        report = await self._reports[self.uri(name)].get()
        return [one for one in report.diagnostics if hints or one.severity != types.DiagnosticSeverity.Hint]

    async def rules(self, name):
        return [diagnostic.code for diagnostic in await self.diagnostics(name)]


@asynccontextmanager
async def editor_on(checkout):
    editor = Editor(checkout.root)
    await editor.start_io(sys.executable, "-m", "compactlint", "server")
    watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    abilities = types.ClientCapabilities(types.WorkspaceClientCapabilities(did_change_watched_files=watching))
    try:
        async with asyncio.timeout(60):
            await editor.initialize_async(types.InitializeParams(abilities, root_uri=checkout.root.as_uri()))
            editor.initialized(types.InitializedParams())
            yield editor
    finally:
        await asyncio.wait_for(editor.shutdown_async(None), 60)
        editor.exit(None)
        await editor.stop()


def synchronously(test):
    return wraps(test)(lambda checkout: asyncio.run(test(checkout)))


def text_at(text, place):
    return TextDocument("file:///a.py", text).text_in_client_range(place)


@synchronously
async def test_diagnostics_follow_the_buffer(checkout):
    checkout.write({"a.py": SOUND})
    async with editor_on(checkout) as editor:
        editor.open("a.py", FAULTY)
        assert await editor.rules("a.py") == [CLEARING]
        editor.change("a.py", SOUND)
        assert await editor.rules("a.py") == []
        editor.change("a.py", FAULTY[:-2])
        assert await editor.rules("a.py") == ["syntax-error"]
        editor.text_document_did_close(types.DidCloseTextDocumentParams(editor.identifier("a.py")))
        assert await editor.rules("a.py") == []
        editor.open("tests/test_a.py", FAULTY)
        assert await editor.rules("tests/test_a.py") == []


@synchronously
async def test_columns_count_utf16_units(checkout):
    plain, wide = (f'# coding: {coding}\nEDITS = {{"{key}": {FAULTY_EDIT}}}\n' for coding, key in SPELLINGS)
    async with editor_on(checkout) as editor:
        editor.open("中 文.py", plain)
        (before,) = await editor.diagnostics("中 文.py")
        editor.change("中 文.py", wide)
        (after,) = await editor.diagnostics("中 文.py")
    assert after.range.start.character - before.range.start.character == 5
    assert text_at(wide, after.range) == text_at(plain, before.range)


SPELLINGS = [("latin-1", "é"), ("utf-8", "中文😀😀")]


@synchronously
async def test_an_unsaved_edit_reaches_the_files_that_import_it(checkout):
    checkout.write({**SPREAD_OUT, "limits.py": SPREAD_OUT["limits.py"].replace("190", "100")})
    async with editor_on(checkout) as editor:
        editor.open("limits.py", SPREAD_OUT["limits.py"])
        (diagnostic,) = await editor.diagnostics("limits.py")
    assert diagnostic.code == "trigger-near-window"
    assert editor.uri("agent.py") in [related.location.uri for related in diagnostic.related_information]


@synchronously
async def test_settings_are_reloaded(checkout):
    async with editor_on(checkout) as editor:
        editor.open("a.py", FAULTY)
        assert await editor.rules("a.py") == [CLEARING]
        assert "toml" in str(await editor.registrations.get())

        checkout.write({"compactlint.toml": "ignor = []"})
        event = types.FileEvent(editor.uri("compactlint.toml"), types.FileChangeType.Created)
        editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        assert "did you mean `ignore`?" in await editor.messages.get()
        assert await editor.rules("a.py") == []

        checkout.write({"compactlint.toml": f'severity.{CLEARING} = "error"'})
        editor.text_document_did_save(types.DidSaveTextDocumentParams(editor.identifier("a.py")))
        assert [found.severity for found in await editor.diagnostics("a.py")] == [types.DiagnosticSeverity.Error]


@synchronously
async def test_what_is_unchecked_is_a_hint_and_under_strict_a_warning(checkout):
    checkout.write({"strict/compactlint.toml": "strict = true"})
    async with editor_on(checkout) as editor:
        for name, severity in ("a.py", "Hint"), ("strict/a.py", "Warning"):
            editor.open(name, SOUND)
            diagnostics = await editor.diagnostics(name, hints=True)
            assert {one.severity for one in diagnostics} == {types.DiagnosticSeverity[severity]}
            assert diagnostics[0].message.startswith("Not checked: ")


@synchronously
async def test_a_quick_fix_fits_the_latest_text(checkout):
    text = WRONG_BETA.replace("betas=", 'system="😀", betas=')
    async with editor_on(checkout) as editor:
        editor.open("a.py", WRONG_BETA)
        await editor.diagnostics("a.py")
        editor.change("a.py", text)
        everywhere = types.Range(types.Position(0, 0), types.Position(99, 0))
        request = types.CodeActionParams(editor.identifier("a.py"), everywhere, types.CodeActionContext([]))
        (action,) = await editor.text_document_code_action_async(request)
    document = TextDocument(editor.uri("a.py"), text)
    for edit in reversed(action.edit.changes[document.uri]):
        document.apply_change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
    assert action.is_preferred
    assert document.source == text.replace("06-72", "06-27")
