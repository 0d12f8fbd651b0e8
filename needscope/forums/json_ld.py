"""Reads the posts that a page states in schema.org's JSON-LD."""

import html
from collections.abc import Iterator
from typing import Any

from needscope.forums.bodies import read_markup
from needscope.forums.bylines import anchor_in
from needscope.forums.page import Page
from needscope.forums.reading import REMOVED, Post

OPENERS = {"DiscussionForumPosting", "Question"}
REPLIES = ("acceptedAnswer", "suggestedAnswer", "comment")


def read_posts(page: Page) -> list[Post]:
    openers = [item for item in page.json_ld if OPENERS & set(map(str, _each(item.get("@type"))))]
    if len(openers) != 1:  # Several are a board's rows or an FAQ.
        return []
    posts: list[Post] = []
    waiting: list[tuple[dict[str, Any], Post | None]] = [(openers[0], None)]
    while waiting:
        item, under = waiting.pop()
        text = _text(item, "text", "articleBody")
        post = read_markup(text) if "</" in text or "<br" in text else Post(html.unescape(text).strip())
        if _text(item, "creativeWorkStatus") == "Deleted":
            post = Post(REMOVED)
        author = next(_each(item.get("author")), "")
        if isinstance(author, dict):
            post.author, post.role = _text(author, "name"), _text(author, "jobTitle")
        else:
            post.author = str(author)
        post.time_text = post.time_code = _text(item, "datePublished", "dateCreated")
        post.post_id, post.under = anchor_in(_text(item, "@id", "url").partition("#")[2]), under
        posts.append(post)
        replies = [reply for name in REPLIES for reply in _each(item.get(name)) if isinstance(reply, dict)]
        waiting += [(reply, post) for place, reply in enumerate(replies) if reply not in replies[:place]][::-1]
    return posts if any(post.body for post in posts) else []


def _each(value: Any) -> Iterator[Any]:
    return iter(value if isinstance(value, list) else [value] if value else [])


def _text(item: dict[str, Any], *names: str) -> str:
    return next((item[name] for name in names if item.get(name) and isinstance(item[name], str)), "")
