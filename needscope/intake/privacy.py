"""Applies the privacy defaults to one source's posts: pseudonyms for authors, masks in text."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache

import ahocorasick

from needscope.intake.columns import POST_FIELDS, squashed
from needscope.intake.masking import GREETINGS, contact_spans, name_spans, ordinary_words, replace_spans, undisguised
from needscope.intake.pseudonyms import Key
from needscope.text.forms import HALF_WIDTH, HAN, lower_case, stands_alone

NO_AUTHOR = {
    "",
    "[deleted]",
    "[removed]",
    "deleted",
    "anonymous",
    "anon",
    "guest",
    "null",
    "nan",
    "n/a",
    "匿名",
    "匿名用户",
    "游客",
}
HANDLE = r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]{0,40}[A-Za-z0-9_])?"
# The ways in which forums name a member, whether or not that member wrote in the thread.
MENTIONS = re.compile(
    rf"(?<![A-Za-z0-9_.])@(?![\d.:]+(?:[ap]m|mg|\b))({HANDLE}|{HAN}[\w-]{{1,14}}(?=[\s,:]|$))"
    rf"|(?<![A-Za-z0-9_])(?:u|/user|/members?)/({HANDLE})"
    r"|\[quote=\"?([^\],;\"]{1,40}?)(?=[\],;\"]| post_id)"
    rf"|(?:^|(?<=[\n>]))({HANDLE}) (?:wrote|schrieb|said):\s*\n"
    rf"|[Oo]riginally [Pp]osted by ({HANDLE})"
    r"|(?:^|(?<=[\s\]>]))([\w-]{2,20}) 发表于 ?\d"
    r"|回复 ?\d+[#楼] ?([\w-]{2,20})(?= |的帖子|$)"
)
MAY_MENTION = re.compile(r"@|u/|/user/|/member|\[quote=|(?:wrote|schrieb|said):|osted by|发表于|回复")
ADDRESSED = re.compile(rf"\b({GREETINGS}|agree with)\W+$", re.I)
POSSIBLE_NAMES = [
    re.compile(HANDLE),
    re.compile(rf"\b(?=({HANDLE} {HANDLE}))"),
    *(re.compile(rf"(?=({HAN}\w{{{length}}}))") for length in range(1, 8)),
]
PERSON_COLUMN = re.compile(
    r"(full|first|last|real|user|patient|display|screen|author|sur|nick|doctor|member|vor|nach)name|^name$|author$|姓名|昵称|用户名|作者"
)
# These may also hold an age, a count or a note.
MAYBE_PERSON_COLUMN = re.compile(
    r"(user|member|patient|doctor|editor|poster|moderator|owner|edby|患者|医生|用户|回复人)$"
)
JSON_PAIR = re.compile(r'"([^"]{1,80})":\s*"([^"]*)')
CONTACT_COLUMN = re.compile(
    r"e?mail|phone|telefon|^tel$|mobile(no|num(ber)?)?$|contact(no|num(ber)?)?$|^ip(addr(ess)?)?$|address|adresse|ssn$|passport|wechat|^qq|birth|^dob$|"
    r"邮箱|电话|手机|身份证|住址|地址|微信|联系方式|出生"
)


class Privacy:
    def __init__(self, key: Key, source: str, keep_author_names: bool) -> None:
        self.keep_author_names = keep_author_names
        self._pseudonym = lru_cache(2**16)(lambda name: key.pseudonym(source, name))
        self._names = ahocorasick.Automaton()

    def watch_for(self, names: Iterable[str]) -> None:
        """Have `masked` find these members' names where no @ marks them."""
        for name in names:
            plain = lower_case(name.translate(HALF_WIDTH))
            long_enough = len(plain) >= (3 if plain.isascii() else 2)
            if long_enough and re.search(r"[^\W\d]{2}", plain) and plain not in ordinary_words():
                # No ordinary word looks like anna_1984, so that is a mention in any thread.
                distinctive = len(plain) >= 6 and bool(re.search(r"[\d_]", plain))
                # A member called Instincts is not meant by "instincts".
                may_be_word = name.isascii() and name.isalpha() and name.istitle()
                for form in {plain, plain.replace("_", " ")} - ordinary_words():
                    self._names.add_word(
                        form, (len(form), self._pseudonym(name), distinctive and form == plain, may_be_word)
                    )
        self._names.make_automaton()

    def names_behind(self, text: str, pseudonyms: Collection[str]) -> Iterator[str]:
        """Earlier imports left only pseudonyms, so the text's possible names are hashed and looked up."""
        for pattern in POSSIBLE_NAMES:
            yield from (name for name in pattern.findall(text) if self._pseudonym(name) in pseudonyms)

    def author_key(self, name: str) -> str | None:
        if name.casefold() in NO_AUTHOR:
            return None
        return name if self.keep_author_names else self._pseudonym(name)

    def masked(self, text: str, members: Collection[str] = ()) -> str:
        """`members` are the author keys of the thread, whose names are found even without an @."""

        def spans(plain: str) -> Iterator[tuple[int, int, str]]:
            yield from contact_spans(plain)
            if not self.keep_author_names:
                yield from self._mentions(plain, members)
            yield from name_spans(plain)

        return replace_spans(undisguised(text), spans) if text else text

    def attribute(self, column: str, value: str, members: Collection[str] = ()) -> str | None:
        """A cell of a column that needscope has no field for."""
        match kind_of_column(column):
            case "contact":
                return "[masked]"
            case "person":
                return self.author_key(value)
            case "maybe person" if not re.search(r"^[\d.]+$|岁|^(true|false)$|^[\[{]", value) and len(value) <= 40:
                return self.author_key(value)
        return self.masked(
            JSON_PAIR.sub(lambda pair: f'"{pair[1]}": "{self.attribute(pair[1], pair[2])}', value), members
        )

    def _mentions(self, text: str, members: Collection[str]) -> Iterator[tuple[int, int, str]]:
        if MAY_MENTION.search(text):
            for found in MENTIONS.finditer(text):
                group = found.lastindex or 0
                if found[group].casefold() not in ordinary_words():
                    yield *found.span(group), self._pseudonym(found[group])
        if self._names.kind != ahocorasick.AHOCORASICK:
            return
        for last, (length, pseudonym, distinctive, may_be_word) in self._names.iter(lower_case(text)):
            start = last + 1 - length
            if (
                may_be_word
                and text[start].islower()
                and start
                and not ADDRESSED.search(text, max(0, start - 15), start)
            ):
                continue
            if (distinctive or pseudonym in members) and stands_alone(text, start, last + 1):
                yield start, last + 1, pseudonym


@cache
def kind_of_column(column: str) -> str:
    name = squashed(column)
    if CONTACT_COLUMN.search(name):
        return "contact"
    is_author = name in map(squashed, POST_FIELDS["author"].split())
    if is_author or PERSON_COLUMN.search(name):
        return "person"
    return "maybe person" if MAYBE_PERSON_COLUMN.search(name) else "other"
