"""Times the language server as an editor meets it: from an edit sent to its diagnostics received."""

import asyncio
import time
from pathlib import Path
from statistics import median

import click
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks import samples
from benchmarks.bench import COMPACTLINT, Bench

_EDITS = 20
_TIMEOUT_SECONDS = 180


async def recheck_seconds(bench: Bench, root: Path) -> float:
    uri = (root / "agent.py").as_uri()
    reports: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    client = LanguageClient("benchmark", "1")
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda report: reports.put_nowait(report))

    async def diagnosed(version: int) -> None:
        while (report := await reports.get()).uri != uri or report.version != version:
            pass
        if not report.diagnostics:
            raise click.ClickException("the language server found nothing in the faulty file")

    await client.start_io(COMPACTLINT, "server", env=bench.environment)
    times = []
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri()))
            client.initialized(types.InitializedParams())
            opened = types.TextDocumentItem(uri, "python", 0, samples.agent())
            client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
            await diagnosed(0)
            for version in range(1, _EDITS + 1):
                document = types.VersionedTextDocumentIdentifier(version, uri)
                change = types.TextDocumentContentChangeWholeDocument(samples.agent(version))
                start = time.perf_counter()
                client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
                await diagnosed(version)
                times.append(time.perf_counter() - start)
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
    return median(times)
