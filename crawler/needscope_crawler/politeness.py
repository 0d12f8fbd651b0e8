"""Lets a request out only to the site, only where robots.txt allows, and only when the site is ready for it."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from needscope.forums.addresses import LOGIN, local_part, site_of
from needscope.forums.reading import ASKS_FOR_LOGIN

LONGEST_WAIT_SECONDS = 15 * 60
ROBOTS_SECONDS = 24 * 60 * 60
FIRST_BACKOFF_SECONDS = 0.25
TOO_LARGE = "it is larger than the limit for a page"
ENDLESS = "it redirects without end"


class Refused(IgnoreRequest):
    """This page is not to be fetched. The message completes "The page was skipped because"."""


class Stopped(IgnoreRequest):
    """Nothing more is to be fetched."""


def explain(error: BaseException) -> str:
    """Why a page was not fetched, as words that follow "because"."""
    text = str(error)
    if isinstance(error, Refused):
        return text
    if isinstance(error, HttpError):
        return f"the site answers {error.response.status}"
    if "certificate" in text.lower():
        return "the site's certificate cannot be trusted"
    if "max size" in text or "larger than" in text or "MAXSIZE" in text:
        return TOO_LARGE
    causes = {"Refused": "nothing answers at that address", "Resolve": "the host's name is unknown"}
    causes |= {"Timeout": "the site took too long to answer", "Ignore": ENDLESS}
    return next((cause for name, cause in causes.items() if name in type(error).__name__), "the connection failed")


class Politeness:
    """The spider has one request out at a time, so a pause here is a pause for the whole crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.agent = crawler.settings["BOT_NAME"]
        self.robots: dict[str, tuple[Protego, float]] = {}
        self.answered_at = self.not_before = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        job = self.crawler.spider.crawl  # type: ignore[union-attr]
        earlier = request.meta.get("redirect_urls", [request.url])[0]
        if site_of(request.url) != site_of(job.url):
            raise Refused(f"it redirects to another site ({site_of(request.url) or 'not a web address'})")
        delay = job.delay
        if not request.meta.get("is_robots"):
            if LOGIN.search(local_part(request.url)) and not LOGIN.search(local_part(earlier)):
                raise Refused(ASKS_FOR_LOGIN)
            rules = await self._rules(request.url)
            if not rules.can_fetch(request.url, self.agent):
                raise Refused("robots.txt forbids it")
            rate = rules.request_rate(self.agent)
            delay = max(
                delay, rules.crawl_delay(self.agent) or 0, rate.seconds / rate.requests if rate and rate.requests else 0
            )
        if (wait := max(self.answered_at + delay, self.not_before) - time.monotonic()) > 0:
            if wait > 10:
                job.say(f"waiting {wait:.0f} s, as the site asks")
            await asyncio.sleep(wait)

    def process_response(self, request: Request, response: Response) -> Response:
        self.answered_at = time.monotonic()
        if response.headers.get("cf-mitigated") == b"challenge":
            raise Stopped("The site answers with a check for robots, which needscope does not try to pass.")
        if response.status in self.crawler.settings.getlist("RETRY_HTTP_CODES"):
            asked = _retry_after(response)
            if asked is not None and asked > LONGEST_WAIT_SECONDS:
                raise Stopped(f"The site asks to be left alone for {asked / 60:.0f} minutes.")
            self._back_off(request, asked)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if not isinstance(exception, IgnoreRequest):
            self.answered_at = time.monotonic()
            self._back_off(request, None)

    def _back_off(self, request: Request, asked: float | None) -> None:
        own = FIRST_BACKOFF_SECONDS * 2 ** request.meta.get("retry_times", 0)
        self.not_before = self.answered_at + (own if asked is None else asked)

    async def _rules(self, url: str) -> Protego:
        """By RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        address = urlsplit(url)._replace(path="/robots.txt", query="", fragment="").geturl()
        if address not in self.robots or time.monotonic() > self.robots[address][1]:
            assert self.crawler.engine
            request = Request(address, meta={"is_robots": True, "max_retry_times": 4})
            try:
                response = await self.crawler.engine.download_async(request)
                cause = f"it answers {response.status}" if response.status >= 500 or response.status == 429 else ""
            except Stopped:
                raise
            except Exception as error:
                cause = explain(error)
            if cause:
                raise Stopped(f"{address} cannot be read, because {cause}. Without it, nothing is known to be allowed.")
            text = response.body.decode("utf-8-sig", "replace") if response.status < 300 else ""
            self.robots[address] = Protego.parse(text), time.monotonic() + ROBOTS_SECONDS
        return self.robots[address][0]


def _retry_after(response: Response) -> float | None:
    text = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        moment = parsedate_to_datetime(text)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except ValueError:
        return None
