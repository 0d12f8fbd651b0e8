"""Reads Discourse's JSON: topics, runs of posts, topic lists and categories."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from needscope.fingerprints import fingerprint
from needscope.forums.bodies import read_markup
from needscope.forums.page import Page
from needscope.forums.reading import REMOVED, Listed, Post, Reading
from needscope.intake.dates import parse_date

ENGINE = "discourse"
# A line such as "This topic was closed" has one of these post types.
NOTICES = (2, 3)
POSTS_PER_REQUEST = 20
ROUTE = re.compile(r"/(t|c|tag|latest|top|categories)(/|\.json|$)")

Json = Mapping[str, Any]


def is_page(page: Page) -> bool:
    return page.metas.get("generator", "").startswith("Discourse") or 'id="data-discourse-setup"' in page.html


def is_response(document: Any) -> bool:
    return isinstance(document, dict) and bool(document.keys() & {"post_stream", "latest_posts"})


def preloaded(page: Page) -> Json | None:
    """The topic that a page carries for its scripts."""
    holder = page.root.find(".//*[@data-preloaded]")
    try:
        parts = json.loads(holder.get("data-preloaded")) if holder is not None else {}
        topics = (json.loads(part) for name, part in parts.items() if re.fullmatch(r"topic_\d+", name))
        return next(filter(is_response, topics), None)
    except (ValueError, TypeError, AttributeError):
        return None


def root_of(url: str) -> str:
    """A forum may be in a folder of its site."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{ROUTE.split(parts.path)[0].rstrip('/')}"


def json_address(url: str) -> str:
    """The API's address for a topic's or a list's page."""
    root, parts = root_of(url), urlsplit(url)
    route = parts.path[len(urlsplit(root).path) :].removesuffix(".json").rstrip("/")
    if topic := re.match(r"/t/(?:[^/]*[^\d/][^/]*/)?(\d+)", route):
        return f"{root}/t/{topic[1]}.json"
    return f"{root}{'/latest' if route in ('', '/categories') else route}.json" + f"?{parts.query}" * bool(parts.query)


def posts_address(root: str, topic_id: str, post_ids: list[str]) -> str:
    return f"{root}/t/{topic_id}/posts.json?" + "&".join(f"post_ids%5B%5D={post_id}" for post_id in post_ids)


def category_names(document: Json) -> dict[str, str]:
    categories = list(document.get("category_list", {}).get("categories", []))
    for category in categories:
        categories += category.get("subcategory_list") or []
    return {str(category["id"]): category["name"] for category in categories}


def unloaded_ids(document: Json) -> list[str]:
    """A topic's response names all of its posts, and holds only the first few."""
    stream = document.get("post_stream", {})
    held = {item["id"] for item in stream.get("posts", ())}
    return [str(post_id) for post_id in stream.get("stream") or () if post_id not in held]


def read_list(document: Json, url: str) -> Reading:
    root, topics = root_of(url), document["topic_list"]
    reading = Reading(ENGINE, url)
    for topic in topics.get("topics") or []:
        stamp = fingerprint(
            *map(topic.get, ("title", "posts_count", "highest_post_number", "last_posted_at", "bumped_at"))
        )
        active_at = parse_date(topic.get("bumped_at") or "", False)
        reading.listed.append(Listed(f"{root}/t/{topic['id']}.json", str(topic["id"]), stamp, True, active_at))
    if more := topics.get("more_topics_url"):
        parts = urlsplit(more)
        reading.next_url = json_address(urlsplit(url)._replace(path=parts.path, query=parts.query).geturl())
    return reading


def read_topics(document: Json, root: str = "", categories: Mapping[str, str] | None = None) -> Iterator[Reading]:
    """A topic, or the topics of a site's latest posts."""
    readings: dict[str, Reading] = {}
    for item in document["latest_posts"] if "latest_posts" in document else document["post_stream"]["posts"]:
        topic_id = str(item.get("topic_id") or document["id"])
        if topic_id not in readings:
            board = (categories or {}).get(str(item.get("category_id") or document.get("category_id")))
            url = root and f"{root}/t/{item.get('topic_slug') or document.get('slug') or '-'}/{topic_id}"
            title = item.get("topic_title") or document.get("title") or ""
            readings[topic_id] = Reading(ENGINE, url, topic_id, title, [board] if board else [], has_site_ids=True)
        if item.get("cooked") or item.get("post_type") not in NOTICES:
            readings[topic_id].posts.append(_post(item, topic_id))
    return iter(readings.values())


def _post(item: Json, topic_id: str) -> Post:
    is_removed = any(map(item.get, ("deleted_at", "user_deleted", "hidden")))
    post = Post(REMOVED) if is_removed else read_markup(item.get("cooked") or "")
    post.post_id, post.number = str(item["id"]), str(item.get("post_number") or "")
    post.parent_number = str(item.get("reply_to_post_number") or "")
    post.author = item.get("username") or ""
    staff = next((name for name in ("moderator", "admin", "staff") if item.get(name)), "")
    post.role = "notice" if item.get("post_type") in NOTICES else staff or item.get("user_title") or ""
    post.time_text = item.get("created_at") or ""
    post.time = parse_date(post.time_text, False)
    for quote in post.quotes:
        topic, _, number = quote.number.partition("/")
        quote.number, quote.post_id = number if topic in ("", topic_id) else "", ""
    return post
