"""Finds the parent of a post that names it by its number in the thread, or by quoting it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from needscope.intake.landing import Record

# Fewer bytes of quotation than this, such as "thank you", could be from any post.
TELLING_BYTES = 16


class Parents:
    """Looks among the posts of each thread, which may have come with earlier imports. All texts are masked."""

    def __init__(self, posts: Iterable[Record]) -> None:
        self.threads: dict[str, list[Record]] = defaultdict(list)
        for post in sorted(posts, key=lambda post: (post["first_batch"], post["position"])):
            self.threads[post["thread_id"]].append(post)
        self._letters = cache(_letters)
        self._numbers = cache(lambda thread_id: dict(map(_numbered, self.threads[thread_id])))

    def numbered(self, post: Record, number: str) -> str:
        """A parent that is deleted or not imported gets a name too, so that its replies stay together."""
        return str(self._numbers(post["thread_id"]).get(number, f"{post['thread_id']}#{number}"))

    def quoted(self, post: Record, author_key: str | None) -> str | None:
        thread = self.threads[post["thread_id"]]
        earlier = thread[: next(place for place, other in enumerate(thread) if other["post_id"] == post["post_id"])]
        by_author = [other for other in earlier if author_key and other["author_key"] == author_key]
        # Within a quotation, the lines that it quotes in turn come first.
        lines = [self._letters(line) for line in (post["quoted_text"] or "").partition("\n\n")[0].split("\n")]
        telling = [line for line in reversed(lines) if len(line.encode()) >= TELLING_BYTES][:3]
        # A line's start still matches when its end was cut or was masked differently.
        for line in [*telling, *(line[:60] for line in telling)] or (filter(None, lines[-1:]) if by_author else ()):
            sources = [other for other in by_author or earlier if line in self._letters(other["body"] or "")]
            if sources and (by_author or len(sources) == 1):
                return str(sources[-1]["post_id"])
        return _only_id(by_author)


def _only_id(posts: Sequence[Record]) -> str | None:
    return posts[0]["post_id"] if len(posts) == 1 else None


def _letters(text: str) -> str:
    return re.sub(r"\[\w+\]|\W", "", text).casefold()


def _numbered(post: Record) -> tuple[str | None, str]:
    return json.loads(post["attributes"] or "{}").get("post_number"), post["post_id"]
