"""Tells an edited post from an unrelated post that happens to have the same id."""

from collections.abc import Mapping, Sequence
from datetime import time

from needscope.errors import NeedscopeError
from needscope.intake.columns import TEXT_FIELDS
from needscope.intake.landing import Record

REMOVED = {"", "[deleted]", "[removed]"}


class IdCollision(NeedscopeError):
    """Its advice is for a file. The crawler gives other advice after the `finding`."""

    def __init__(self, finding: str) -> None:
        self.finding = finding
        super().__init__(
            f"{finding} If these are different posts, add --id-prefix or use another --source. "
            "If they are rewritten versions, add --replace."
        )


def is_same_post(old: Record, new: Record) -> bool:
    """Author and time decide where they are known and agree; otherwise the texts must be alike."""
    removed = any((post["body"] or post["title"] or "").casefold() in REMOVED for post in (old, new))
    if removed or old["text_key"] == new["text_key"]:
        return True
    alike = {name: old[name] == new[name] for name in ("author_key", "posted_at") if old[name] and new[name]}
    if alike and not any(alike.values()):
        return False
    if old["url"] and old["url"] == new["url"] and "parent_number" in new:  # The same page, read again.
        return True
    # Many posts share a day, so a date without a time proves nothing by itself.
    if alike and all(alike.values()) and ("author_key" in alike or old["posted_at"].time() != time.min):
        return True
    texts = [" ".join(post[name] or "" for name in TEXT_FIELDS).strip().casefold() for post in (old, new)]
    size = 2 if not all(text.isascii() for text in texts) else 4
    pieces = [{text[start : start + size] for start in range(max(1, len(text) - size + 1))} for text in texts]
    return len(pieces[0] & pieces[1]) >= 0.5 * min(map(len, pieces))


def refuse_collisions(name: str, posts: Sequence[Record], stored: Mapping[str, Record]) -> None:
    """Refuse a file in which most of the ids that are already taken belong to unrelated posts."""
    known = [post for post in posts if post["post_id"] in stored]
    unrelated = [post for post in known if not is_same_post(stored[post["post_id"]], post)]
    only_post_rewritten = len(posts) == len(known) == 1 and stored[known[0]["post_id"]]["fetched_from"] == name
    if 2 * len(unrelated) > len(known) and not only_post_rewritten:
        first = unrelated[0]
        raise IdCollision(
            f"{name}: {len(unrelated):,} of its ids already belong to other posts of the source "
            f"{first['source']} (id {first['post_id']} came from {stored[first['post_id']]['fetched_from']}). "
            "Nothing was imported."
        )
