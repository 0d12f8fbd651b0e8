"""Reads a page's posts with the selectors of an engine or of a user's site."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

import yaml
from lxml.etree import _Element as Element

from needscope.forums.addresses import local_part, site_of, split_page
from needscope.forums.bodies import linked_post, read_body
from needscope.forums.bylines import Byline, read_bylines, time_code
from needscope.forums.frames import Frame, frames_around, nest
from needscope.forums.outline import Span, span, without
from needscope.forums.page import Page
from needscope.forums.reading import REMOVED, Post
from needscope.forums.selectors import matches, select, select_all, text_of, value
from needscope.forums.times import first_time
from needscope.settings import Site
from needscope.workspace import PACKAGE

SCHEMA_ORG = "schema.org"


@cache
def engines() -> dict[str, Site]:
    declared = yaml.safe_load((PACKAGE / "forums" / "engines.yml").read_bytes())
    return {name: Site.model_validate(fields) for name, fields in declared.items()}


def is_for(site: Site, url: str, html: str = "") -> bool:
    hosts = {site_of(host if "://" in host else f"http://{host}") for host in site.hosts} - {""}
    return bool({site_of(url), site_of(url).partition(":")[0]} & hosts) or any(mark in html for mark in site.detect)


def candidates(page: Page, sites: Mapping[str, Site]) -> Iterator[tuple[str, Site]]:
    return ((name, site) for name, site in (*sites.items(), *engines().items()) if is_for(site, page.url, page.html))


def thread_id_in(url: str, site: Site) -> str:
    found = site.thread_url and site.thread_url.search(local_part(split_page(url)[0]))
    return found[found.lastindex or 0] if found else ""


def thread_id(page: Page, site: Site) -> str:
    """An address may name a post and not its thread, but then the page's own links do."""
    addresses = (page.url, page.links.get("canonical", ""), value(page.root, site.thread_link))
    return next(filter(None, (thread_id_in(page.absolute(url), site) for url in addresses if url)), "")


def read_posts(page: Page, site: Site) -> list[Post]:
    """What the selectors leave out or miss is found as on an unknown site."""
    boxes = select(page.root, site.post or site.body)
    others = set(boxes)
    found: dict[Element, tuple[Element, Post]] = {}
    for box in boxes:
        body = next((body for body, _ in matches(box, site.body, others)), None) if site.post else box
        is_removed = bool(site.removed) and next(matches(box, site.removed, others), None) is not None
        if body is not None or is_removed:
            body = box if body is None else body
            post = Post(REMOVED) if is_removed else _read_text(body, site, others)
            found[box] = body, _read_byline(post, box, site, others)
    posts = [post for _, post in found.values()]
    for box, (_, post) in found.items():
        post.under = next((found[outer][1] for outer in box.iterancestors() if outer in found), None)
    timed = sum(bool(post.time_text or post.time_code) for post in posts)
    lacks_byline = timed < len(posts) or 2 * sum(bool(post.author) for post in posts) <= len(posts)
    if posts and (lacks_byline or not site.post_id):
        _complete(page, site, found)
    return posts


def _read_text(body: Element, site: Site, others: set[Element], byline: Byline | None = None) -> Post:
    if body.tag == "meta":
        return Post(body.get("content", "").strip())
    drop = {*select_all(body, site.drop), *(inner for inner in body.iter() if inner in others)}
    return read_body(body, drop.union(byline.inside if byline else ()), select_all(body, site.quote))


def _read_byline(post: Post, box: Element, site: Site, others: set[Element]) -> Post:
    post.post_id, post.parent_id = (_id(value(box, selectors, others)) for selectors in (site.post_id, site.parent_id))
    post.author, post.role = value(box, site.author, others), value(box, site.role, others)
    for element, attribute in matches(box, site.time, others):
        text = element.get(attribute, "") if attribute else " ".join(" ".join(element.itertext()).split())
        found = first_time(text)
        post.time_text = found[0].strip() if found else text if len(text) < 40 else ""
        post.time_code = text if attribute else time_code(element)
        if found or post.time_code:
            break
    return post


def _id(text: str) -> str:
    """post-12 and #p12 are 12."""
    found = re.fullmatch(r"\D*(\d+)\D*", text)
    return linked_post(text) if "/" in text else found[1] if found else text


def _complete(page: Page, site: Site, found: Mapping[Element, tuple[Element, Post]]) -> None:
    outline = page.outline
    nodes = outline.by_element
    shown = {box: nodes.get(body, nodes[box]) for box, (body, _) in found.items() if box in nodes}
    if site.post:
        inner: dict[int, list[Span]] = defaultdict(list)
        for box in shown:
            inner[id(found[box][1].under)].append(span(nodes[box]))
        frames = [
            Frame(body, nodes[box], without([span(nodes[box])], inner[id(found[box][1])]))
            for box, body in shown.items()
        ]
    else:
        frames = frames_around(outline, list(shown.values()))
    posts = {frame: found[box][1] for frame, box in zip(frames, shown, strict=True)}
    nest(outline, frames)
    for (frame, post), byline in zip(posts.items(), read_bylines(page, frames), strict=True):
        seen = byline.post
        if not (post.time_text or post.time_code):
            post.time_text, post.time_code = seen.time_text, seen.time_code
        post.author, post.role = post.author or seen.author, post.role or seen.role
        post.parent_id, post.under = post.parent_id or seen.parent_id, post.under or posts.get(frame.under)  # type: ignore[arg-type]
        post.post_id = post.post_id if site.post_id else seen.post_id
        if byline.inside and not site.post and text_of(frame.body.element):
            post.body = _read_text(frame.body.element, site, set(found), byline).body or post.body
