"""Decides from a page of a list which of its threads to fetch, and whether to read the list's next page."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from needscope.forums.reading import Listed
from needscope_crawler.frontier import Frontier


@dataclass
class Walk:
    """One pass down one list. What it learns of the list is kept for the next pass."""

    key: str
    walk_id: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    # Whether an earlier pass reached the end, so that the pages below an unchanged one are known.
    was_whole: bool = False
    # Whether a reply moves its thread to the top.
    is_by_activity: bool = False
    rows: int = 0
    # The lowest place that a changed thread has come up from.
    risen_from: int = -1

    @classmethod
    def begin(cls, frontier: Frontier, key: str) -> "Walk":
        was_whole, is_by_activity = frontier.recall("list", key) or (False, False)
        walk = cls(key, was_whole=was_whole, is_by_activity=is_by_activity)
        walk.save(frontier, is_whole=False)
        return walk

    def save(self, frontier: Frontier, is_whole: bool) -> None:
        frontier.note("list", self.key, [is_whole, self.is_by_activity])

    def sort_out(self, frontier: Frontier, listed: Sequence[Listed], full: bool) -> tuple[list[Listed], list[Listed]]:
        """The rows that this pass has not seen yet: those to fetch, and those that are unchanged."""
        self.is_by_activity |= _shows_order_of_activity(listed)
        fresh, same = [], set()
        for row in listed:
            place, walk_id = frontier.recall(f"place {self.key}", row.key) or (None, None)
            if walk_id == self.walk_id:
                continue
            fresh.append(row)
            stamp = frontier.recall("stamp", row.key)
            if stamp == row.stamp:
                same.add(row.key)
                self.is_by_activity |= place is not None and place < self.risen_from
            elif stamp and place is not None:
                self.risen_from = max(self.risen_from, place)
            frontier.note(f"place {self.key}", row.key, [self.rows, self.walk_id])
            self.rows += 1
        unchanged = [row for row in fresh if not full and row.key in same and (row.is_counted or self.is_by_activity)]
        return [row for row in fresh if row not in unchanged], unchanged

    def goes_on(self, changed: Sequence[Listed], unchanged: Sequence[Listed]) -> bool:
        # A first page may hold nothing but pinned threads, whose place says nothing about the rest.
        is_settled = self.was_whole and self.is_by_activity and self.rows > len(unchanged)
        return bool(changed or (unchanged and not is_settled))


def _shows_order_of_activity(listed: Sequence[Listed]) -> bool:
    """Below any pinned threads the times fall, and not merely because the ids do."""
    rows = listed[len(listed) // 3 :]
    times = [row.active_at for row in rows if row.active_at]
    ids = [int(max(numbers, key=len)) for row in rows if (numbers := re.findall(r"\d{1,15}", row.key))]
    if len(set(times)) < 5 or min(len(times), len(ids)) < len(rows):
        return False
    is_by_id = len({earlier < later for earlier, later in pairwise(ids)}) == 1
    return all(earlier >= later for earlier, later in pairwise(times)) and not is_by_id
