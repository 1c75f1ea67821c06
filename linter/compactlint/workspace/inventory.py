"""Sorts a project's files by what is to be done with them, and keeps that knowledge between runs."""

from collections.abc import Callable, Mapping

from msgspec import Struct, field

from compactlint.base.outcome import Notice
from compactlint.base.paths import Scope, is_within
from compactlint.workspace import skips, traits
from compactlint.workspace.cache import Cache
from compactlint.workspace.discovery import Listing
from compactlint.workspace.disk import Disk
from compactlint.workspace.index import Entries, Index, Searches
from compactlint.workspace.reading import Stamp, size_in
from compactlint.workspace.workspace import Workspace

# Reading a project smaller than this again is quicker than finding and checking its entry in the cache.
SMALL_FILE_COUNT = 200
SMALL_BYTES = 2 * 2**20


class Stock(Struct, frozen=True):
    linted: set[str]
    errors: list[Notice]
    seeds: list[str] = field(default_factory=list)  # the linted files that mention a feature
    samples: list[str] = field(default_factory=list)  # the code that does so in a sample folder
    skipped: list[Notice] = field(default_factory=list)


class Inventory:
    def __init__(self, root: str, cache: Cache) -> None:
        self.workspace = Workspace(root)
        self._cache = cache
        self._key = f"files in {root}"
        self._stored: tuple[Entries, Searches] | None = None

    def take_stock(self, listing: Listing, scope: Scope, disk: Disk) -> Stock:
        workspace = self.workspace
        stamps = listing.linted | {path: stamp for path, (stamp, _) in listing.skipped.items()}
        if self._stored is None and not _is_small(stamps):
            self._stored = entries, searches = self._cache.load(self._key) or ({}, {})
            workspace.index = Index(entries, dict(searches), workspace.contents)
        workspace.update(stamps, disk, skipped=listing.skipped)
        entries, unread = workspace.index.entries, traits.SKIPPED | traits.OTHER_LANGUAGE
        errors = [Notice(path, f"cannot read the file: {cause}") for path, cause in workspace.unreadable.items()]
        stock = Stock(
            {path for path, (_, found) in entries.items() if not found & unread},
            [notice for notice in errors if notice.path in listing.linted] + listing.errors,
        )
        for path in workspace.index.having(traits.MENTIONS_FEATURE | traits.BINARY):
            if path in stock.linted:
                _sort_linted(path, entries[path][1], stock, is_named=path in scope.named)
            elif entries[path][1] & traits.MENTIONS_FEATURE:
                _sort_skipped(path, entries[path][1], stock, listing)
        return stock

    def save(self, searches_in_use: Callable[[], Searches]) -> None:
        index = self.workspace.index
        if self._stored is not None and self._stored != (index.entries, index.searches):
            wanted = searches_in_use() if index.searches else {}
            searches = {search: found for search, found in index.searches.items() if search in wanted}
            self._stored = (index.entries, searches)
            self._cache.save(self._key, self._stored)


def _sort_linted(path: str, found: int, stock: Stock, *, is_named: bool) -> None:
    if not found & traits.MENTIONS_FEATURE:
        if is_named:
            stock.errors.append(Notice(path, "cannot check the file: it is binary"))
        else:
            stock.skipped.append(Notice(path, skips.BINARY))
    elif found & traits.MINIFIED and not is_named:
        stock.skipped.append(Notice(path, skips.MINIFIED))
    else:
        stock.seeds.append(path)


def _sort_skipped(path: str, found: int, stock: Stock, listing: Listing) -> None:
    _, why = listing.skipped.get(path, (None, skips.OTHER_LANGUAGE))
    is_code = found & traits.CODE and not skips.why_skip_file(path.rpartition("/")[2])
    if is_code and any(is_within(path, folder) for folder in listing.sample_folders):
        stock.samples.append(path)
    else:
        stock.skipped.append(Notice(path, why))


def _is_small(stamps: Mapping[str, Stamp]) -> bool:
    return len(stamps) <= SMALL_FILE_COUNT and sum(map(size_in, stamps.values())) <= SMALL_BYTES
