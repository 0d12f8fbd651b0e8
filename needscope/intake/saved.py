"""Reads saved forum pages, API responses and Reddit dumps as tables of posts."""

import bz2
import gzip
import json
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from needscope.decoding import page_text, read_text
from needscope.errors import NeedscopeError
from needscope.forums import discourse, reddit
from needscope.forums.extraction import Extractor
from needscope.forums.page import MAX_PAGE_BYTES, Page
from needscope.forums.reading import Reading
from needscope.forums.threads import Digest, Thread
from needscope.forums.times import is_relative
from needscope.intake.tables import JSON_FILES, PAGES, Table, extracted_table, json_line

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Pushshift packs with a window of 2 GiB, which is refused by default.
PACKED: dict[str, Callable[[Path], Any]] = {
    ".zst": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
RECORDS_PER_PART = 50_000
MAX_LINE_BYTES = 16 * 1024 * 1024


@dataclass
class SavedReader:
    extractor: Extractor
    digest: Digest
    encoding: str | None = None
    saved_at: datetime | None = None
    # The subreddits to keep. Empty keeps all.
    boards: Collection[str] = ()
    _threads: dict[str, Thread] = field(default_factory=dict)

    def tables(self, path: Path) -> Iterator[Table] | None:
        """None for a file that is none of these things, and so a plain table."""
        suffix = (path.with_suffix("") if path.suffix.lower() in PACKED else path).suffix.lower()
        if not path.is_file() or not (suffix in PAGES | JSON_FILES | {""} or path.suffix.lower() in PACKED):
            return None
        if suffix in PAGES:
            return iter([self._page(path)])
        if any(reddit.is_record(json_line(line)) for line in islice(_lines(path, must_fit=False), 3)):
            return self._dump(path)
        if path.suffix.lower() in JSON_FILES and (table := self._response(path)):
            return iter([table])
        return None

    def _page(self, path: Path) -> Table:
        data = b"".join(_read(path, lambda file: iter([file.read(MAX_PAGE_BYTES + 1)])))
        if len(data) > MAX_PAGE_BYTES:
            raise NeedscopeError(f"{path}: a page may have at most {MAX_PAGE_BYTES >> 20} MiB.")
        now = self.saved_at or datetime.fromtimestamp(path.stat().st_mtime, UTC).replace(tzinfo=None)
        try:
            page = Page(page_text(data, self.encoding), "", now)
            if not self.encoding and (encoding := self.extractor.encoding(page.url, page.html)):
                page = Page(page_text(data, encoding), "", now)
        except NeedscopeError as error:
            raise NeedscopeError(f"{path}: {error}") from None
        _check_whole(path, page.html)
        reading = self.extractor.read(page)
        if not reading.posts:
            return extracted_table(path.name, [], [reading.why_empty])
        thread = self._threads.setdefault(reading.thread_id, Thread(reading.thread_id))
        thread.is_whole = False  # Pages may be missing between this one and the last.
        if reading.has_site_ids or reading.is_first_page:  # A later copy of the page replaces the earlier.
            thread.ids = {}
        notes = [reading.engine]
        if any(not post.time_code and is_relative(post.time_text) for post in reading.posts):
            notes.append(f"dates such as 'yesterday' count from {now:%Y-%m-%d}; change that with --saved-at")
        if reading.is_date_order_assumed:
            notes.append("day and month were told apart by the page's language; change that with --date-order")
        # A page that brings nothing new is a second copy, whose posts are counted as unchanged.
        records = thread.records(reading, self.digest) or self._records(reading)
        return extracted_table(path.name, enumerate(records, 1), notes)

    def _response(self, path: Path) -> Table | None:
        document = json_line(read_text(path, self.encoding)[0])
        try:
            if discourse.is_response(document):
                readings = discourse.read_topics(document)
                records = [record for reading in readings for record in self._records(reading)]
                missing = len(discourse.unloaded_ids(document))
                notes = [
                    discourse.ENGINE,
                    *[f"{missing:,} more posts of the topic are not in the file"] * bool(missing),
                ]
                return extracted_table(path.name, enumerate(records, 1), notes)
            if isinstance(document, dict) and document.keys() & {"topic_list", "category_list"}:
                return extracted_table(path.name, [], ["it lists Discourse's topics or categories"])
        except (KeyError, TypeError, AttributeError) as error:
            raise NeedscopeError(f"{path}: this is not a whole Discourse response ({error!r}).") from None
        items = list(reddit.records(document))
        if not any(map(reddit.is_record, items)):
            return None
        unloaded = sum(item["data"].get("count", 0) for item in items if not reddit.is_record(item))
        notes = [*self._reddit_notes(), *[f"{unloaded:,} more comments are not in the file"] * bool(unloaded)]
        return extracted_table(path.name, self._reddit(enumerate(filter(reddit.is_record, items), 1)), notes)

    def _dump(self, path: Path) -> Iterator[Table]:
        """A record a line, in parts, so that a file of any size fits in memory."""
        wanted = [board.casefold().encode() for board in self.boards]
        lines = (
            (number, json_line(line))
            for number, line in enumerate(_lines(path), 1)
            if line.strip() and (not wanted or any(board in line.lower() for board in wanted))
        )
        records, is_last = self._reddit(lines), False
        while not is_last:
            table = extracted_table(path.name, part := list(islice(records, RECORDS_PER_PART)), self._reddit_notes())
            is_last = len(part) < RECORDS_PER_PART
            table.is_continued = not is_last
            yield table

    def _reddit_notes(self) -> list[str]:
        return [reddit.ENGINE, *(f"only r/{board}" for board in self.boards)]

    def _reddit(self, items: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
        wanted = {board.casefold() for board in self.boards}
        for number, item in items:
            if not reddit.is_record(item):
                yield number, item if isinstance(item, str) else json.dumps(item, default=str)
            elif not wanted or str(item["subreddit"]).casefold() in wanted:
                yield number, self._records(reddit.read_record(item))[0]

    def _records(self, reading: Reading) -> list[dict[str, str]]:
        return Thread(reading.thread_id).records(reading, self.digest) if reading.posts else []


def _check_whole(path: Path, html: str) -> None:
    if (
        re.search("<body", html, re.I)
        and not re.search("</(body|html)", html, re.I)
        and not html.rstrip().endswith(">")
    ):
        raise NeedscopeError(f"{path}: the page is cut off, so its last post may be too. Save it again.")
    if 3 * html.count("\ufffd") > len(html) - len(html.encode("ascii", "ignore")) > 2:
        raise NeedscopeError(
            f"{path}: the page is not in the encoding that it declares. Add --encoding, such as gb18030 or cp1252."
        )


def _lines(path: Path, must_fit: bool = True) -> Iterator[bytes]:
    for number, line in enumerate(_read(path, lambda file: iter(lambda: file.readline(MAX_LINE_BYTES), b"")), 1):
        if must_fit and len(line) == MAX_LINE_BYTES:
            raise NeedscopeError(f"{path}, line {number}: a record may have at most {MAX_LINE_BYTES >> 20} MiB.")
        yield line


def _read(path: Path, pieces: Callable[[IO[bytes]], Iterator[bytes]]) -> Iterator[bytes]:
    try:
        with PACKED.get(path.suffix.lower(), partial(Path.open, mode="rb"))(path) as file:
            yield from pieces(file)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise NeedscopeError(f"{path}: the file cannot be read to its end ({error}).") from None
