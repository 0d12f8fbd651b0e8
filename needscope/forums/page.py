"""A parsed HTML page, and what it says about itself: address, language, title and breadcrumbs."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from needscope.errors import NeedscopeError
from needscope.forums.addresses import local_part, site_of, tidy
from needscope.forums.outline import Outline
from needscope.forums.selectors import text_of

MAX_PAGE_BYTES = 16 * 1024 * 1024
SAVED_FROM = re.compile(r"<!--[^>]{0,80}?(?:saved from url=\(\d+\)|\burl: )(https?://[^\s>]+)")
TITLE_PARTS = re.compile(r" +[-–—|•»:·›<]+ +|_|\|")
PAGE_NUMBER = re.compile(r"\W*(?:(?:page|seite) \d+(?: (?:of|von) \d+)?|第 ?\d+ ?页)\)?", re.I)
CRUMB_NAMES = re.compile(r"crumb|navlinks|navigate_section", re.I)


class Page:
    """`url` is where it was fetched from; a saved page may say that itself. `now` is when, in UTC."""

    def __init__(self, html: str, url: str, now: datetime) -> None:
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        # A browser reads on past these end tags, and libxml2 does not.
        data = re.sub(rb"</(?:body|html|BODY|HTML)>", b"", html.encode("utf-8", "replace"))
        root = etree.fromstring(data, parser) if data.strip() else None
        if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
            raise NeedscopeError("its elements are nested more than 2,048 deep.")
        self.html, self.now = html, now
        self.root = root if root is not None else etree.Element("html")
        self.metas = {
            (meta.get("property") or meta.get("name") or "").lower(): meta.get("content", "")
            for meta in self.root.iter("meta")
        }
        self.links = {link.get("rel", "").lower(): link.get("href", "") for link in self.root.iter("link")}
        saved = SAVED_FROM.search(html, 0, 2000)
        own: tuple[str, ...] = (
            url,
            saved[1] if saved else "",
            self.links.get("canonical", ""),
            self.metas.get("og:url", ""),
        )
        # Some sites state one address, such as /forum, for all of their threads.
        own = (*own[:2], *(address for address in own[2:] if re.search(r"\d|%|-.*-", local_part(address))))
        self.url = next((tidy(address) for address in own if site_of(address)), "")
        # A canonical link without a host still tells one thread from another.
        self.url = self.url or next(("/" + path.lstrip("./") for path in own[2:] if path and ":" not in path), "")
        self._base = self.url
        self._base = next((self.absolute(base.get("href", "")) for base in self.root.iter("base")), self.url)
        self.language = (self.root.get("lang") or self.root.get("xml:lang") or "").lower().replace("_", "-")
        self.json_ld = list(_json_ld(self.root))
        etree.strip_elements(self.root, "script", "style", "svg", "template", "button", with_tail=False)

    def absolute(self, href: str) -> str:
        try:
            return tidy(urljoin(self._base, href.strip()))
        except ValueError:
            return ""

    def onward(self, href: str) -> str:
        """The address of a link to another page of this site, or else nothing."""
        url = self.absolute(href) if href and not href.startswith("#") else ""
        return url if url != self.url and site_of(url) == site_of(self.url) and not url.startswith("javascript") else ""

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.root)

    @cached_property
    def title(self) -> str:
        """The heading that the window's title repeats, which the site's own name seldom is alone."""
        window = next((PAGE_NUMBER.sub("", text_of(title)) for title in self.root.iter("title")), "")
        stated = PAGE_NUMBER.sub("", " ".join(self.metas.get("og:title", "").split()))
        headings = [PAGE_NUMBER.sub("", text_of(heading)) for heading in self.root.iter("h1", "h2", "h3")]
        banners = self.root.xpath("//h1[.//a[@href = '/'] or contains(@class, 'logo') or parent::a[@href = '/']]")
        names = {self.metas.get("og:site_name"), "", *map(text_of, banners)}
        if repeated := [text for text in headings if text not in names and (text in window or text in stated)]:
            return next((text for text in repeated if (stated or window).startswith(text)), max(repeated, key=len))
        named = "//h1 | //*[self::h2 or self::h3][contains(@class, 'title') or contains(@class, 'subject')]"
        first = next((text for heading in self.root.xpath(named) if (text := text_of(heading)) not in names), "")
        parts = [
            part.strip()
            for part in TITLE_PARTS.split(stated or window)
            if not any(name and name in part for name in names)
        ]
        longest = max(parts, key=len, default="")
        return first if first and (len(longest) < 12 or (longest == window and not stated)) else longest

    def trail(self, title: str, crumbs: etree._Element | None) -> list[str]:
        """The names in `crumbs` or else in the first row of breadcrumbs, without the thread's own."""
        rows = self.root.iter("nav", "ul", "ol", "div", "p", "span", "td")
        named = (row for row in rows if CRUMB_NAMES.search(" ".join(row.values())))
        for row in named if crumbs is None else [crumbs]:
            row = next((inner for inner in row.iter("ul", "ol") if CRUMB_NAMES.search(inner.get("class", ""))), row)
            names = [text_of(link) for link in row.iter("a")]
            if names := [name for name in names if re.search(r"\w", name) and name != title]:
                return list(dict.fromkeys(names))
        return []


def _json_ld(root: etree._Element) -> Iterator[dict[str, Any]]:
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        try:
            waiting = [json.loads(script.text or "", strict=False)]
        except (ValueError, RecursionError):
            continue
        for item in waiting:
            if isinstance(item, list):
                waiting += item
            elif isinstance(item, dict):
                waiting += [item.get("@graph"), item.get("mainEntity")]
                yield item
