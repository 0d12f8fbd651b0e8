"""Reads a column of dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Literal

from babel.dates import get_month_names
from dateutil import parser

from needscope.errors import NeedscopeError

DateOrder = Literal["dmy", "mdy"]

EXCEL_DAY_ZERO = datetime(1899, 12, 30)
UNIX_DAY_ZERO = datetime(1970, 1, 1)
DAY_OR_MONTH_FIRST = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
CHINESE_DATE = re.compile(r"(\d{4}|\d{2})\s*年\s*(\d{1,2})\s*月\s*(\d{1,2})\s*[日号]?")
CHINESE_TIME = re.compile(
    r"(凌晨|早上|上午|中午|下午|晚上)?\s*(\d{1,2})\s*[:时点]\s*(\d{1,2})?\s*[:分]?\s*(\d{1,2})?\s*秒?"
)
# Offsets in hours. CST is left out: it is both China's time and Chicago's.
ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
MONTH_LANGUAGES = ("fr", "es", "de", "en")


@cache
def month_names() -> dict[str, int]:
    """Full and short names, in lower case and without a dot."""
    names = {
        name.lower().rstrip("."): number
        for language in MONTH_LANGUAGES
        for months in (get_month_names("wide", locale=language), get_month_names("abbreviated", locale=language))
        for number, name in months.items()
    }
    del names["ago"]  # Spanish for August
    return names | {"mär": 3, "mrz": 3}


class _Multilingual(parser.parserinfo):
    def month(self, name: str) -> int | None:
        return month_names().get(name.lower())

    def jump(self, name: str) -> bool:
        return super().jump(name) or name.lower() in ("um", "uhr")


_PARSER = parser.parser(_Multilingual())


def read_dates(name: str, values: Mapping[int, str], order: DateOrder | None) -> dict[int, datetime | None]:
    """The time in each numbered row, in UTC where it names a zone, or None where the text is no date."""
    texts = {row: unicodedata.normalize("NFKC", value) for row, value in values.items() if value}
    day_first = (order or _order_shown(name, texts)) == "dmy"
    parsed = {text: parse_date(text, day_first) for text in set(texts.values())}
    return {row: parsed[text] for row, text in texts.items()}


def orders_shown(texts: Iterable[str]) -> set[DateOrder]:
    """Whether 03/04/2020 is in April or March, as these dates of the same origin show."""
    shown: set[DateOrder] = set()
    for found in filter(None, map(DAY_OR_MONTH_FIRST.search, texts)):
        first, second = int(found[1]), int(found[3])
        if (first > 12) != (second > 12):
            shown.add("dmy" if first > 12 else "mdy")
        elif found[2] == "." and is_order_doubtful(found[0]):  # Only day-first countries write dots.
            shown.add("dmy")
    return shown


def is_order_doubtful(text: str) -> bool:
    found = DAY_OR_MONTH_FIRST.search(text)
    return bool(found and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12)


def _order_shown(name: str, texts: Mapping[int, str]) -> DateOrder:
    shown = orders_shown(texts.values())
    if len(shown) != 1 and (row := next((row for row, text in texts.items() if is_order_doubtful(text)), None)):
        raise NeedscopeError(
            f"{name}, row {row}: {texts[row]} can be read day first or month first, and the other "
            "dates do not settle it. Add --date-order dmy or --date-order mdy."
        )
    return "dmy" if "dmy" in shown else "mdy"


def parse_date(text: str, day_first: bool) -> datetime | None:
    try:
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            return EXCEL_DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
        if re.fullmatch(r"(\d{9,10}|\d{13})(\.\d+)?", text):
            return UNIX_DAY_ZERO + timedelta(seconds=float(text) / (1000 if float(text) > 1e11 else 1))
        moment = _chinese(text) if "年" in text else _western(text, day_first)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


def _chinese(text: str) -> datetime:
    if not (day := CHINESE_DATE.search(text)):
        raise ValueError(text)
    year, month, day_of_month = map(int, day.groups())
    clock = CHINESE_TIME.search(text, day.end())
    part, *numbers = clock.groups() if clock else (None, 0, 0, 0)
    hour, minute, second = (int(number or 0) for number in numbers)
    if part in ("下午", "晚上") or (part == "中午" and hour < 11):
        hour = hour % 12 + 12
    elif part == "凌晨":
        hour %= 12
    return datetime(year if year > 99 else 2000 + year, month, day_of_month, hour, minute, second)


def _western(text: str, day_first: bool) -> datetime:
    if year_first := re.match(r"\d{4}", text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    # dateutil reads GMT+8 the POSIX way, as eight hours behind.
    text = re.sub(r"(?:GMT|UTC)\s*(?=[+-]\d)", " ", text)
    # It also fills in what is missing. With two different fillers, a text without a whole date shows itself.
    first, second = (
        _PARSER.parse(text, filler, dayfirst=day_first and not year_first, tzinfos=_zone)
        for filler in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if first != second:
        raise ValueError(text)
    return first


def _zone(name: str | None, offset: int | None) -> int | None:
    return ZONES[name] * 3600 if name in ZONES else offset
