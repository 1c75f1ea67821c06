"""Sorts a project's files by what is to be done with them, and keeps that knowledge between runs."""

from collections.abc import Callable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from compactlint.findings.outcome import Notice
from compactlint.project import skips, traits
from compactlint.project.cache import Cache
from compactlint.project.discovery import Listing
from compactlint.project.index import Entries, Index, Searches, rescan
from compactlint.project.paths import Scope
from compactlint.project.reading import Stamp, size_in
from compactlint.project.workspace import Workspace

# Reading a project smaller than this again is quicker than finding and checking its entry in the cache.
SMALL_FILE_COUNT = 200
SMALL_BYTES = 2 * 2**20


class Stock(Struct, frozen=True):
    seeds: list[str]  # the linted files that mention a feature, in or out of scope
    file_count: int
    skipped: list[Notice]
    errors: list[Notice]


class Inventory:
    def __init__(self, root: str, cache: Cache) -> None:
        self.workspace = Workspace(root)
        self._cache = cache
        self._key = f"files in {root}"
        self._skipped: Entries = {}
        self._stored: tuple[Entries, Searches, Entries] | None = None

    def take_stock(self, listing: Listing, scope: Scope, overlays: Mapping[str, bytes]) -> Stock:
        workspace = self.workspace
        left_out = {path: stamp for path, (stamp, _) in listing.skipped.items()}
        if self._stored is None and not _is_small(listing.linted | left_out):
            self._stored = entries, searches, self._skipped = self._cache.load(self._key) or ({}, {}, {})
            workspace.index = Index(entries, dict(searches), workspace.contents)
        workspace.update(listing.linted, overlays)
        # Only the skipped files in scope are listed; what is known of the others is kept for a wider run.
        elsewhere = {path: entry for path, entry in self._skipped.items() if path not in scope}
        self._skipped = elsewhere | rescan(self._skipped, left_out, workspace.contents, lambda path, cause: None)

        skipped = [
            Notice(path, why)
            for path, (_, why) in listing.skipped.items()
            if path in self._skipped and self._skipped[path][1] & traits.MENTIONS_FEATURE
        ]
        errors = [Notice(path, f"cannot read the file: {cause}") for path, cause in workspace.unreadable.items()]
        stock = Stock([], sum(path in scope for path in workspace.index.entries), skipped, errors + listing.errors)
        for path in workspace.index.having(traits.MENTIONS_FEATURE | traits.BINARY):
            self._sort(path, stock, is_named=path in scope.named)
        return replace(
            stock,
            skipped=[notice for notice in stock.skipped if notice.path in scope],
            errors=[notice for notice in stock.errors if notice.path in scope],
        )

    def _sort(self, path: str, stock: Stock, *, is_named: bool) -> None:
        found = self.workspace.index.entries[path][1]
        if not found & traits.MENTIONS_FEATURE:
            if is_named:
                stock.errors.append(Notice(path, "cannot check the file: it is binary"))
            else:
                stock.skipped.append(Notice(path, skips.BINARY))
        elif found & traits.MINIFIED and not is_named:
            stock.skipped.append(Notice(path, skips.MINIFIED))
        else:
            stock.seeds.append(path)

    def save(self, searches_in_use: Callable[[], Searches]) -> None:
        index = self.workspace.index
        if self._stored is not None and self._stored != (index.entries, index.searches, self._skipped):
            wanted = searches_in_use() if index.searches else {}
            searches = {search: found for search, found in index.searches.items() if search in wanted}
            self._stored = (index.entries, searches, self._skipped)
            self._cache.save(self._key, self._stored)


def _is_small(stamps: Mapping[str, Stamp]) -> bool:
    return len(stamps) <= SMALL_FILE_COUNT and sum(map(size_in, stamps.values())) <= SMALL_BYTES
