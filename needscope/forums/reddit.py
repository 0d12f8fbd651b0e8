"""Reads Reddit's listings and comment trees, and Pushshift's records of the same things."""

import html
import re
import string
from collections.abc import Iterator, Mapping
from typing import Any

from needscope.forums.reading import REMOVED, Post, Quote, Reading
from needscope.intake.dates import parse_date

ENGINE = "reddit"
BASE_36 = string.digits + string.ascii_lowercase
QUOTED_LINE = re.compile(r" {0,3}>(?![!=]| ?\d)[> ]*(.*)")  # >! opens a spoiler, and >140 is a reading.

Json = Mapping[str, Any]


def is_record(item: Any) -> bool:
    """Other tools' exports share some of these keys, but not Reddit's own way to name a post's parent or page."""
    return (
        isinstance(item, dict)
        and {"id", "subreddit", "created_utc"} <= item.keys()
        and ({"body", "link_id", "parent_id"} <= item.keys() or {"title", "selftext"} <= item.keys())
    )


def records(document: Any) -> Iterator[Json]:
    """The submissions and comments of a response, each before its replies, and the stubs for unloaded ones."""
    waiting = [document]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += reversed(item)
        elif is_record(item):
            yield item
            waiting.append(item.get("replies"))
        elif isinstance(item, dict):
            if item.get("kind") == "more":
                yield item
            else:
                waiting += [item.get(name) for name in ("data", "children", "json", "things")]


def read_record(item: Json) -> Reading:
    """Ids keep their t1_ and t3_, since a comment and a submission can have the same one without."""
    is_comment = "link_id" in item
    post_id = _full_name(str(item["id"]), "t1_" if is_comment else "t3_")
    thread_id = _full_name(item["link_id"], "t3_") if is_comment else post_id
    text = html.unescape(item.get("body" if is_comment else "selftext") or "").strip()
    post = Post(REMOVED) if text in ("[deleted]", "[removed]") else _read_markdown(text)
    post.post_id, post.author, post.role = post_id, item.get("author") or "", item.get("distinguished") or ""
    if not is_comment:
        post.reply_count = str(item.get("num_comments") or "")
    else:
        post.parent_id = _full_name(item["parent_id"], "t1_") if item["parent_id"] else thread_id
        post.parent_id = (
            thread_id if isinstance(item["parent_id"], int) and post.parent_id[3:] == thread_id[3:] else post.parent_id
        )
    post.time_text = str(item["created_utc"])
    post.time = parse_date(post.time_text, False)
    title = html.unescape(item.get("link_title" if is_comment else "title") or "")
    url = f"https://www.reddit.com{item['permalink']}" if str(item.get("permalink")).startswith("/") else ""
    return Reading(ENGINE, url, thread_id, title, [item["subreddit"] or ""], [post], has_site_ids=True)


def _full_name(name: object, kind: str) -> str:
    if isinstance(name, int):  # Pushshift gives some ids as the number that they stand for.
        name = "".join(BASE_36[name // 36**place % 36] for place in reversed(range(13))).lstrip("0")
    return str(name) if re.match(r"t\d_", str(name)) else f"{kind}{name}"


def _read_markdown(text: str) -> Post:
    lines = [(QUOTED_LINE.fullmatch(line), line) for line in text.splitlines()]
    quoted = "\n".join(found[1] for found, _ in lines if found and found[1])
    return Post("\n".join(line for found, line in lines if not found).strip(), [Quote(quoted)] if quoted else [])
