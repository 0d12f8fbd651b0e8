"""What a source's crawls have done and have yet to do, in SQLite. It holds addresses and ids, and no post's text.

Changes are committed only after the posts that they speak of have landed, so a killed crawl repeats its last
few pages and skips none. The file can be deleted: the next crawl then fetches everything again.
"""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from needscope.errors import NeedscopeError

SCHEMA = """
    create table if not exists visits (start, key, state, priority, stamp, visit, primary key (start, key));
    create index if not exists visits_in_turn on visits (start, state, priority desc);
    create table if not exists notes (kind, key, value, primary key (kind, key)) without rowid;
"""


@dataclass
class Visit:
    """A page to fetch, with all that reading it needs to know of the pages before."""

    url: str
    key: str
    # How many lists led here, and which page of its thread or list this is.
    depth: int = 0
    number: int = 1
    # The row that listed its thread: the key, and the stamp to record once the thread is read.
    listed_as: str = ""
    stamp: str = ""
    board: str = ""
    # The state of the thread or the list that it continues.
    thread: dict[str, Any] = field(default_factory=dict)
    walk: dict[str, Any] = field(default_factory=dict)
    has_failed: bool = False

    @property
    def priority(self) -> int:
        """Depth first, so that a list's next page is read only when its threads are done."""
        return -1 if self.has_failed else 2 * self.depth + bool(self.thread)


class Frontier:
    def __init__(self, path: Path, start: str, landed_batch_ids: Collection[str]) -> None:
        self.start = start
        path.parent.mkdir(exist_ok=True)
        try:
            self.db = sqlite3.connect(path, timeout=0.5)
            self.db.executescript("pragma locking_mode = exclusive; begin exclusive; commit;" + SCHEMA)
        except sqlite3.OperationalError:
            raise NeedscopeError("Another crawl of this source is running, or its file cannot be written.") from None
        except sqlite3.DatabaseError:
            raise NeedscopeError(f"{path} is damaged. Delete it, and the crawl starts afresh.") from None
        if any(key not in landed_batch_ids for (key,) in self.db.execute("select key from notes where kind = 'batch'")):
            self.db.executescript("delete from visits; delete from notes")  # Posts that it counts on were deleted.
        self.is_resumed = self.next() is not None
        if not self.is_resumed:
            self.db.execute("delete from visits where start = ? and state = 'done'", [start])
        self.db.execute("update visits set state = 'waiting' where start = ? and state = 'failed'", [start])

    def restart(self) -> None:
        self.db.execute("delete from visits where start = ?", [self.start])
        self.is_resumed = False

    def add(self, visit: Visit) -> None:
        """A page is fetched once in a crawl, unless its row has changed since."""
        self.db.execute(
            """
            insert into visits values (?, ?, 'waiting', ?, ?, ?) on conflict do update
            set state = 'waiting', priority = excluded.priority, stamp = excluded.stamp, visit = excluded.visit
            where stamp != excluded.stamp and excluded.stamp != '' and stamp != ''
            """,
            [self.start, visit.key, visit.priority, visit.stamp, json.dumps(asdict(visit))],
        )

    def next(self) -> Visit | None:
        query = "select visit from visits where start = ? and state = 'waiting' order by priority desc, rowid limit 1"
        row = self.db.execute(query, [self.start]).fetchone()
        return Visit(**json.loads(row[0])) if row else None

    def settle(self, visit: Visit, state: str) -> None:
        """`done`; `failed`, for the next crawl to try; or `waiting`."""
        self.db.execute(
            "update visits set state = ?, priority = ?, visit = ? where start = ? and key = ?",
            [state, visit.priority, None if state == "done" else json.dumps(asdict(visit)), self.start, visit.key],
        )

    def count(self, state: str) -> int:
        query = "select count(*) from visits where start = ? and state = ?"
        return int(self.db.execute(query, [self.start, state]).fetchone()[0])

    def recall(self, kind: str, key: str) -> Any:
        row = self.db.execute("select value from notes where kind = ? and key = ?", [kind, key]).fetchone()
        return json.loads(row[0]) if row else None

    def note(self, kind: str, key: str, value: Any) -> None:
        self.db.execute("insert or replace into notes values (?, ?, ?)", [kind, key, json.dumps(value)])

    def commit(self, batch_ids: Collection[str]) -> None:
        for batch_id in batch_ids:
            self.note("batch", batch_id, None)
        self.db.commit()
