"""Finds a time in a line of a page, such as "by Ann » Yesterday, 4:05 pm", and works out when that was."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from needscope.forums.reading import Post
from needscope.intake.dates import ZONES, DateOrder, is_order_doubtful, month_names, orders_shown, parse_date

UNITS = {
    "seconds": r"sec(?:ond)?s?|sekunden?|sek|秒钟?|s",
    "minutes": r"min(?:ute)?[sn]?|分钟?|m",
    "hours": r"hours?|hrs?|stunden?|std|个?小时|h",
    "days": r"days?|tag(?:en)?|天|d",
    "weeks": r"weeks?|wochen?|周|个?星期|w",
    "months": r"months?|monat(?:en)?|个月|mo",
    "years": r"years?|yrs?|jahr(?:en)?|年|y",
}
AMOUNTS = {"半": 0.5, "两": 2, "a few": 3, "wenigen": 3} | dict(zip("二三四五六七八九十", range(2, 11), strict=True))
DAYS_BACK = {"today": 0, "heute": 0, "今天": 0, "yesterday": 1, "gestern": 1, "昨天": 1, "vorgestern": 2, "前天": 2}
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS += ["montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag"]
# Whose midnight "today" starts at. Elsewhere the language does not tell.
HOME_ZONES = {"zh": "Asia/Shanghai", "de": "Europe/Berlin"}

SPAN = rf"(\d{{1,3}}|an?|one|eine[mr]|一|{'|'.join(AMOUNTS)}) ?({'|'.join(UNITS.values())})(?![a-z])\.?"
CLOCK = (
    r"(?:noon\b|midnight\b|(?:凌晨|早上|上午|中午|下午|晚上)? ?(?<![\d:])[012]?\d"
    r"(?:[:h][0-5]\d(?::[0-5]\d)?|[点时](?:[0-5]?\d分?)?|(?= ?[ap]\.?m\b(?! \d)))(?!\d))"
    rf"(?: ?[ap]\.?m\b\.?)?(?: Uhr)?(?: ?(?-i:UTC|GMT|{'|'.join(ZONES)})\b(?: ?[+-]\d[\d:]*)?)?"
)
BETWEEN = r"[ ,|·@–-]{0,4}(?:(?:at|um|on|am|à|a las) )?"
MAY_HOLD_TIME = re.compile(r"\d|ago|day|vor |heute|gestern|now|eben|[前天刚]", re.I)


@cache
def _pattern() -> re.Pattern[str]:
    month = rf"(?:{'|'.join(sorted(month_names(), key=len, reverse=True))})(?![^\W\d])\.?"
    ordinal, year = r"[0-3]?\d(?:st|nd|rd|th|er)?", r"(?:(?:19|20)\d\d|'\d\d)(?![\d:])"
    day = (
        r"(?P<whole>(?:19|20)\d\d ?[-/.年] ?[01]?\d ?[-/.月] ?[0-3]?\d[日号]?"
        r"|[0-3]?\d(?P<mark>[-/.])[0-3]?\d(?P=mark)(?:19|20)?\d\d"
        rf"|{ordinal}\.?[ -]?(?:of |de )?{month},?(?:[ -](?:de )?{year}|[ -]\d\d(?![\d:h]))"
        rf"|{month} {ordinal},? {year})(?!\d|\.\d)"
        rf"|(?P<yearless>{ordinal}\.? (?:of |de )?{month}|{month} {ordinal}(?![\d:])"
        r"|[01]?\d月[0-3]?\d[日号]|[01]\d-[0-3]\d(?= [012]\d:))"
        rf"|(?P<named>{'|'.join(DAYS_BACK)}|(?:{'|'.join(WEEKDAYS)})(?={BETWEEN}{CLOCK}))(?![a-z])"
    )
    ago = rf"(?:{SPAN},? )*{SPAN} ?(?:ago|之?前)|vor (?:etwa )?{SPAN}|just now|(?:a )?moments? ago|gerade eben|刚刚"
    return re.compile(
        rf"(?<![a-z0-9])(?:(?P<ago>{ago})(?![a-z])"
        rf"|(?:(?P<before>{CLOCK}){BETWEEN})?(?:{day})(?:(?:T|{BETWEEN})(?P<after>{CLOCK}))?)",
        re.IGNORECASE,
    )


def find_times(text: str) -> Iterator[re.Match[str]]:
    return _pattern().finditer(text) if MAY_HOLD_TIME.search(text) else iter(())


def first_time(text: str) -> re.Match[str] | None:
    return next(find_times(text), None)


def is_time(text: str) -> bool:
    return bool((found := first_time(text)) and 2 * len(found[0]) > len(text))


def is_only_time(text: str) -> bool:
    """Whether the text can hold no name or contact detail. Masking would take the June of a date for a name."""
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.Z+-]+|1\d{9}(\.\d+)?", text) or _pattern().fullmatch(text))


def is_relative(text: str) -> bool:
    """Whether the text means another time when it is read later."""
    return bool((found := first_time(text)) and not found["whole"])


class Clock:
    """Reads the times of one page, which was fetched or saved at `now`, in UTC."""

    def __init__(self, now: datetime, language: str, order: DateOrder | None) -> None:
        self.now, self.order = now, order
        self.custom: DateOrder = "mdy" if language in ("", "en", "en-us") else "dmy"
        zone = HOME_ZONES.get(language[:2])
        self.today = (now.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)) if zone else now).date()

    def learn_order(self, texts: Sequence[str]) -> None:
        if not self.order and len(shown := orders_shown(texts)) == 1:
            self.order = shown.pop()

    def set_times(self, posts: Sequence[Post]) -> bool:
        """Returns whether a day and a month could only be told apart by the custom of the page's language."""
        for post in posts:
            post.time = post.time or self.read_code(post.time_code)
        written = [(post, post.time_code or post.time_text) for post in posts if not post.time]
        self.learn_order([text for _, text in written])
        for post, text in written:
            post.time = self.read(text) or self.read(post.time_text)
        return not self.order and any(is_order_doubtful(text) for _, text in written)

    def read_code(self, code: str) -> datetime | None:
        return parse_date(code, False) if re.match(r"\d{4}", code) else None

    def read(self, text: str) -> datetime | None:
        if not (found := first_time(text)):
            return None
        if found["ago"]:
            return self._ago(found["ago"].lower())
        if found["whole"]:
            day = parse_date(re.sub(r" de |(?<=\d)er", " ", found["whole"]), (self.order or self.custom) == "dmy")
        else:
            day = self._latest(found["yearless"]) if found["yearless"] else self._named(found["named"].lower())
        if day is None or not (clock := found["after"] or found["before"]):
            return day
        clock = {"noon": "12:00", "midnight": "0:00"}.get(clock.lower(), clock)
        written = f"{day:%Y-%m-%d}" if clock.isascii() else f"{day.year}年{day.month}月{day.day}日"
        return parse_date(f"{written} {re.sub(r'(?<=[0-9])h', ':', clock.strip())}", False) or day

    def _ago(self, text: str) -> datetime:
        moment = self.now
        for amount, unit in re.findall(SPAN, text):
            name = next(name for name, spellings in UNITS.items() if re.fullmatch(spellings, unit))
            count = int(amount) if amount.isdecimal() else AMOUNTS.get(amount, 1)
            step = relativedelta(**{name: int(count) or 1})  # type: ignore[arg-type]
            moment -= (moment - (moment - step)) * (count if count < 1 else 1)
        return moment.replace(microsecond=0)

    def _named(self, name: str) -> datetime:
        back = DAYS_BACK[name] if name in DAYS_BACK else (self.today.weekday() - WEEKDAYS.index(name) - 1) % 7 + 1
        return datetime.combine(self.today - timedelta(back), datetime.min.time())

    def _latest(self, text: str) -> datetime | None:
        """The last such day that is not in the future, where the site may be a day ahead."""
        form = "{0}年{1}" if "月" in text else "{0}-{1}" if "-" in text else "{1} {0}"
        days = (parse_date(form.format(self.today.year - back, text.replace(" de ", " ")), False) for back in range(5))
        return next((day for day in days if day and day.date() <= self.today + timedelta(1)), None)
