"""Scores extracted posts against the posts that Harvest's authors marked."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urljoin

import dateparser  # type: ignore[import-untyped, unused-ignore]
from lxml import html

from needscope.forums.addresses import tidy

# When the pages were saved, for the dates that have no year.
SAVED_AT = datetime(2020, 7, 1)


@dataclass(frozen=True)
class Found:
    text: str
    author: str
    time: datetime | None


@dataclass(frozen=True)
class GoldPage:
    path: Path
    url: str
    html: str
    posts: list[dict[str, str]]

    def names(self, user: str) -> set[str]:
        """A post's author is marked by name or by the link to their profile, whose text is then the name."""
        target = tidy(urljoin(self.url, user))
        links = html.fromstring(self.html.encode(), parser=html.HTMLParser(encoding="utf-8")).iter("a")
        texts = [link.text_content() for link in links if tidy(urljoin(self.url, link.get("href", "#"))) == target]
        return {_plain(name) for name in (user, target, *texts)} - {""}


def gold_pages(folder: Path) -> Iterator[GoldPage]:
    for marked in sorted(folder.glob("*.expected.json")):
        path, gold = Path(str(marked).replace(".expected.json", ".html")), json.loads(marked.read_bytes())
        yield GoldPage(path, gold["url"], path.read_text(encoding="utf-8"), gold["posts"])


def _plain(name: str) -> str:
    return re.sub(r"\W", "", name).casefold()


def overlap(one: str, other: str) -> float:
    words = [Counter(re.findall(r"\w+", text.casefold())) for text in (one, other)]
    total = words[0].total() + words[1].total()
    return 2 * (words[0] & words[1]).total() / total if total else 1.0


def pairs(page: GoldPage, found: Sequence[Found]) -> Iterator[tuple[dict[str, str], Found]]:
    """Each marked post with the unused post that overlaps it most, where that is by 0.8 or more."""
    unused = list(found)
    for gold in page.posts:
        best = max(unused, key=lambda post: overlap(gold["post_text"], post.text), default=None)
        if best and overlap(gold["post_text"], best.text) >= 0.8:
            unused.remove(best)
            yield gold, best


def is_same_time(written: str, time: datetime | None) -> bool:
    """By dateparser, which needscope does not use. The page shows local time, and its markup may give UTC."""
    text = re.sub(r"(?<=\d)h(?=\d)", ":", written).replace("'", "20")
    order = "YMD" if re.match(r"\d{4}", text) else "MDY" if re.match(r"\d\d-\d\d-|\D", text) else "DMY"
    settings = {"RELATIVE_BASE": SAVED_AT, "PREFER_DATES_FROM": "past", "DATE_ORDER": order}
    if not time or not (shown := dateparser.parse(text, languages=["en", "de", "fr"], settings=settings)):
        return False
    return shown - timedelta(hours=14) <= time <= shown + timedelta(hours=14 if ":" in text else 38)


def tally(page: GoldPage, found: Sequence[Found]) -> Counter[str]:
    counts = Counter(gold=len(page.posts), found=len(found))
    names = {user: page.names(user) for user in {gold.get("user") or "" for gold in page.posts}}
    for gold, post in pairs(page, found):
        counts["matched"] += 1
        counts["author"] += _plain(post.author) in names[gold.get("user") or ""]
        counts["date"] += is_same_time(gold.get("datetime") or "", post.time)
    return counts
