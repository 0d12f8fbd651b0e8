"""One run of the crawler: its options, its progress, and the account that it ends with."""

import ipaddress
import sys
import time
from collections import Counter
from collections.abc import Iterator
from urllib.parse import urlsplit

from needscope.errors import NeedscopeError
from needscope.forums.addresses import site_of, tidy

DEFAULT_MAX_PAGES = 100_000
DEFAULT_DELAY_SECONDS = 1.0
PROGRESS_SECONDS = 5.0


class Crawl:
    """Options are text when they come from `scrapy crawl -a`."""

    def __init__(self, url: str, max_pages: int | str | None, delay: float | str | None) -> None:
        url = url.strip()
        url = url if "://" in url else f"https://{url}"
        if not site_of(url):
            raise NeedscopeError(
                "needscope does not log in, so leave the name and password out of the address."
                if "@" in url
                else "Give the page's address as https://host/path."
            )
        self.url = tidy(url)
        try:
            self.max_pages = int(max_pages or DEFAULT_MAX_PAGES)
            self.delay = float(delay) if delay is not None else 0 if _is_own_machine(url) else DEFAULT_DELAY_SECONDS
        except ValueError:
            raise NeedscopeError("max_pages and delay are numbers.") from None
        if not 0 <= self.delay < 86_400:
            raise NeedscopeError("The delay is a number of seconds, from 0 up to a day.")
        self.pages = 0
        self.posts: Counter[str] = Counter()
        # Pages that were skipped and pages that failed, by cause, with the first of each.
        self.skipped: dict[str, list[str]] = {}
        self.failed: dict[str, list[str]] = {}
        self.error = ""
        self.started_at = self._said_at = time.monotonic()

    def say(self, message: str) -> None:
        self._said_at = time.monotonic()
        print(message, file=sys.stderr, flush=True)

    def is_progress_due(self) -> bool:
        return time.monotonic() - self._said_at >= PROGRESS_SECONDS

    def troubles(self) -> Iterator[str]:
        for verb, causes in (("skipped", self.skipped), ("failed", self.failed)):
            for cause, urls in causes.items():
                yield f"{verb}: {urls[0]}{f' and {len(urls) - 1:,} more' * (len(urls) > 1)}, because {cause}"


def _is_own_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
