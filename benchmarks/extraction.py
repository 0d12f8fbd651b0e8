"""Accuracy and speed on Harvest's gold pages, beside Harvest. Then the same through `needscope import`."""

import logging
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial

import duckdb
from harvest import extract_data

from benchmarks.commands import data_folder, empty_workspace, run
from benchmarks.gold_pages import SAVED_AT, Found, GoldPage, gold_pages, tally
from needscope.forums.extraction import Extractor
from needscope.forums.page import Page

ROUNDS = 3


def ours(page: GoldPage, generic_only: bool) -> list[Found]:
    """The marked texts include their quotations."""
    reading = Extractor(generic_only=generic_only).read(Page(page.html, page.url, SAVED_AT))
    texts = [" ".join([*(quote.text for quote in post.quotes), post.body]) for post in reading.posts]
    return [Found(text, post.author, post.time) for text, post in zip(texts, reading.posts, strict=True)]


def harvest(page: GoldPage) -> list[Found]:
    try:
        return [Found(post["post_text"] or "", "", None) for post in extract_data(page.html, page.url)["posts"]]
    except TypeError:  # It found no pattern.
        return []


def f1(counts: Counter[str]) -> str:
    return f"post F1 {2 * counts['matched'] / (counts['gold'] + counts['found']):.3f}"


def main() -> None:
    pages = list(gold_pages(data_folder() / "pages" / "gold"))
    logging.disable()
    warnings.simplefilter("ignore")
    readers: dict[str, Callable[[GoldPage], list[Found]]] = {
        "Harvest": harvest,
        "needscope": partial(ours, generic_only=False),
        "generic extractor alone": partial(ours, generic_only=True),
    }
    rates = {}
    for name, read in readers.items():
        seconds = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            found = [read(page) for page in pages]
            seconds.append(time.perf_counter() - start)
        rates[name] = len(pages) / sorted(seconds)[ROUNDS // 2]
        counts = sum(map(tally, pages, found), Counter())
        fields = [f"{field} {counts[field] / counts['matched']:.3f}" for field in ("author", "date") if counts[field]]
        speed = f"{rates[name]:.1f} pages a second, {rates[name] / rates['Harvest']:.1f}x"
        print(f"{name}: {', '.join([f1(counts), *fields, speed])}")

    with empty_workspace() as workspace:
        # Ids are unique only within a site, and these pages are from 31.
        for number, page in enumerate(pages):
            run("needscope", "import", page.path, "--source", f"page {number}", "--saved-at", SAVED_AT.date())
        query = "select concat_ws(' ', quoted_text, body), '', posted_at from raw.posts where source = ?"
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            rows = [connection.execute(query, [f"page {number}"]).fetchall() for number in range(len(pages))]
    counts = sum(
        (tally(page, [Found(*row) for row in stored]) for page, stored in zip(pages, rows, strict=True)), Counter()
    )
    print(f"in raw.posts, after masking: {f1(counts)}")


if __name__ == "__main__":
    main()
