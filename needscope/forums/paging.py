"""Finds the link to the next page of a thread or a board."""

import re

from lxml.etree import _Element as Element

from needscope.forums.addresses import ACTION, is_other_page, local_part, site_of, split_page, thread_key
from needscope.forums.bodies import linked_post
from needscope.forums.page import Page
from needscope.forums.selectors import matches, text_of
from needscope.settings import Site

NEXT_WORDS = re.compile(
    r"\W*(next( page| \d+)?|older( posts| topics| threads| entries)?|(load |show )?more( posts"
    r"| replies| comments| topics)?"
    r"|weiter|nächste( seite)?|vorwärts|suivante?|siguiente|下一?[页頁]|后一?页)\W*",
    re.I,
)
ARROWS = {"›": 2, ">": 2, "→": 2, "»": 0.5, ">>": 0.5}  # A double arrow often leads to the last page.
NEXT_NAME = re.compile(r"(^|[\s_-])(next|nxt)($|[\s_-])|next_?page", re.I)
ANOTHER_THREAD = re.compile(
    r"(next|older|newer|nächste[sr]?)[\s_-]*(thread|topic|question|thema)|下一[篇个主条]|goto=next", re.I
)


def next_page(page: Page, site: Site | None, number: int) -> str:
    """`number` counts the pages read so far, for a pager that shows nothing but numbers."""
    for element, attribute in matches(page.root, site.next_page if site else ()):
        if url := page.onward(element.get(attribute or "href", "")):
            return url
    own_number = split_page(page.url)[1]
    wanted = {str(number + 1)} if number > 1 or not own_number else {str(int(own_number) + 1)}
    own = {thread_key(page.url), thread_key(page.absolute(page.links.get("canonical", "")))}
    # The pager may add the title to an address that had only the id.
    spelled_out = tuple(
        f"{key}{mark}" for key in own for mark in "-/" if re.search(r"(topic|thread|/[td])s?/\d+$", key)
    )
    best, best_score = "", 0.0
    for link in page.root.iter("link", "a", "option"):
        href, text = link.get("href", ""), text_of(link) or next((img.get("alt", "") for img in link.iter("img")), "")
        if link.tag == "option" and re.search(r"[/?]", link.get("value", "")):
            href, text = link.get("value"), re.sub(r"\D", "", text)
        if len(text) > 25 or not href:
            continue
        labels = [link.get("title", ""), link.get("aria-label", "")]
        names = f"{link.get('class', '')} {link.getparent().get('class', '')}"
        if "next" in link.get("rel", "").lower().split():
            score = 4.0
        elif any(map(NEXT_WORDS.fullmatch, (text, *labels))) or NEXT_NAME.search(names):
            score = 3
        else:
            score = 1 if text in wanted else ARROWS.get(text, 0)
        if not score or not (url := page.onward(href)) or ANOTHER_THREAD.search(" ".join([text, href, names, *labels])):
            continue
        if thread_key(url) in own or (split_page(url)[1] and thread_key(url).startswith(spelled_out)):
            score += 4
        elif (
            (ACTION.search(local_part(url)) and not is_other_page(url, page.url))
            or not (score > 1 or is_other_page(url, page.url))
            or (score < 3 and not _is_pager(link))
        ):
            continue
        if score > best_score:
            best, best_score = url, score
    return best


def first_page(page: Page) -> str:
    """The address of the thread's first page, if this is a later one: the pager's own, or else one worked out."""
    numbered = (split_page(url) for url in (page.url, page.absolute(page.links.get("canonical", ""))))
    worked_out = next((first for first, number in numbered if number and site_of(first) == site_of(page.url)), "")
    for link in page.root.iter("a"):
        href = link.get("href", "")
        if text_of(link) == "1" and "#" not in href and not linked_post(href) and (url := page.onward(href)):
            is_this_page = not worked_out and thread_key(url) == thread_key(page.url)
            if is_other_page(url, page.url) and _is_pager(link) and not is_this_page:
                return url
    return worked_out


def _is_pager(link: Element) -> bool:
    """Whether the link stands among page numbers, and not in the row of some thread."""
    around = list(link.iterancestors())[:2]
    row = around[-1] if around[0].tag == "li" else around[0]
    is_named = any(re.search("pag", element.get("class", ""), re.I) for element in around)
    return len(re.findall(r"[^\W\d]", text_of(row))) < (60 if is_named else 25)
