"""The selectors of an engine or site: CSS, optionally followed by the @attribute to read."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from cssselect import HTMLTranslator, SelectorError
from lxml import etree
from lxml.etree import _Element as Element


@cache
def compiled(selector: str) -> tuple[etree.XPath, str]:
    css, attribute = re.split(r"(?:^|\s)@([\w:-]+)$|$", selector.strip(), maxsplit=1)[:2]
    try:
        return etree.XPath(HTMLTranslator().css_to_xpath(css) if css else "."), attribute or ""
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(f"{selector!r} is not a CSS selector ({error})") from None


def checked_selector(selector: str) -> str:
    compiled(selector)
    return selector


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def select(scope: Element, selectors: Sequence[str]) -> list[Element]:
    """What the first selector that finds anything finds."""
    return next(filter(None, (compiled(selector)[0](scope) for selector in selectors)), [])


def select_all(scope: Element, selectors: Sequence[str]) -> set[Element]:
    return {element for selector in selectors for element in compiled(selector)[0](scope)}


def matches(scope: Element, selectors: Sequence[str], avoid: Collection[Element] = ()) -> Iterator[tuple[Element, str]]:
    """Each selector's elements in turn, with the attribute to read, except those within an element to avoid."""
    for selector in selectors:
        path, attribute = compiled(selector)
        for element in path(scope):
            inner = element
            while inner is not scope and inner not in avoid:
                inner = inner.getparent()
            if inner is scope:
                yield element, attribute


def value(scope: Element, selectors: Sequence[str], avoid: Collection[Element] = ()) -> str:
    """The first text that is not empty."""
    for element, attribute in matches(scope, selectors, avoid):
        if text := " ".join(element.get(attribute or "content", "").split()) or ("" if attribute else text_of(element)):
            return text
    return ""
