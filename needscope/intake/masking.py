"""Masks contact details, identity numbers and the names in greetings and sign-offs."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache

from needscope.text.forms import HALF_WIDTH, HAN
from needscope.workspace import read_seed

ALONE = r"(?<![0-9A-Za-z_])(?<![0-9][./])"
END = r"(?![0-9A-Za-z_]|[./][0-9])"
UNIT = r"(?!\s?(?:(?:mg|mcg|ml|g|iu|u|units?|k?cal|calories|steps|copies|cps|mmol|ng|pg|miu)\b|毫克|单位|拷贝|元))"
INTRODUCED = r" ?(?:号码|号|number|no\.?|nr\.?|#)? ?(?:is|ist|是|为|at|on)? ?[:#]?\s{0,3}"
MAILBOX = r"\wÀ-ɏ.+%-"
DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
CONTACTS = [
    (
        "[email]",
        rf"(?<![{MAILBOX}])([{MAILBOX}]{{1,64}} ?(?:@|[\[(]at[\])]) ?(?:[\wÀ-ɏ-]+{DOT})+[a-z]{{2,}})(?![a-z])",
    ),
    ("[email]", r"\b([\w.]{2,64} at (?:gmail|yahoo|hotmail|outlook|aol|icloud)(?: dot |\.)com)\b"),
    ("[id]", ALONE + r"([1-8]\d{5} ?(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d ?\d{3}[\dx])(?!\d)"),
    ("[id]", ALONE + r"(?<!-)(\d{3}-\d\d-\d{4})(?!-)" + END + UNIT),
    (
        "[id]",
        r"(?:身份证|护照|社保卡?|医保卡|就诊卡|银行卡|(?:住院|门诊|病案|病历)(?=号)"
        r"|\b(?:ssn|mrn|nhs|passport|social security|"
        r"medical record|(?:patient|member|insurance|medicare) (?:id|number)|versichertennummer))"
        + INTRODUCED
        + r"([a-z]{0,3}\d(?:[ -]?\d){5,18}x?)",
    ),
    ("[phone]", r"(?<![\d.])((?:\+?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4})(?!\d)" + UNIT),
    (
        "[phone]",
        ALONE + r"((?:\+?1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])[2-9]\d\d[ .-]\d{4})" + END + UNIT,
    ),
    ("[phone]", ALONE + r"((?!\d00 \d[05]0 )[2-9]\d\d [2-9]\d\d \d{4})(?! \d)(?<!00)" + END + UNIT),
    ("[phone]", ALONE + r"((?:\(0\d{2,4}\) ?|0[1-9]\d{1,3} ?[ /-]? ?)\d{3,4} ?\d{4})" + END + UNIT),
    ("[phone]", ALONE + r"(?<![/=])((?:1[ -]?)?[2-9]\d\d[2-9]\d{6}|[6-9]\d{9})(?<!000)" + END + UNIT),
    # Britain, Australia and France
    ("[phone]", ALONE + r"(0[1-9]\d{2,3} \d{3} ?\d{3}|0[1-9](?: \d\d){4}|0[1-9](?:\.\d\d){4})(?! \d)" + END + UNIT),
    ("[phone]", ALONE + r"(\+[1-9]\d{0,2}[ -]?(?:\(0\) ?)?\d(?:[ /-]?\d){7,11})" + END + UNIT),
    (
        "[phone]",
        r"(?:电话|手机|联系方式|座机|致电|\b(?:tel|telefon|phone|telephone|mobile|cell|handy|whatsapp|fax|my number|"
        r"(?:call|text|reach|ring|phone)(?: me| us)?)\b\.?)"
        + INTRODUCED
        + r"(?!\d{4}-\d\d-\d\d)(\(?\d(?:[ )-]{0,2}\d){6,13})(?!\d)"
        + UNIT,
    ),
    (
        "[contact]",
        r"(?:微信|薇信|扣扣|(?<![a-z])(?:qq|vx|wechat))"
        + INTRODUCED
        + r"(\d{5,12}|(?<![a-z] )[a-z][\w-]{5,19}|[a-z]+[\d_][\w-]{2,})",
    ),
]
_CONTACTS = [(mask, re.compile(pattern, re.IGNORECASE | re.ASCII)) for mask, pattern in CONTACTS]
# Most posts hold nothing that any of the patterns could match.
MAY_HOLD_CONTACT = re.compile(
    r"\d(?:[ ./)-]{0,3}\d){4}|@|[\[(]at[\])]| at \w+(?: dot |\.)com|微信|薇信|扣扣|qq|vx|wechat", re.I
)
DASHES = str.maketrans("‐‑‒–—−", "------")
# Cleaning removes these later, which would join the pieces of a number or an address.
DISGUISE = re.compile(
    r"</?(?:[biu]|em|strong|span|font|wbr)\b[^<>]*>|\[/?[biu]\]|\*\*|\\(?=_)|[\u200b-\u200f\xad\ufeff]"
)

WORD = r"[A-ZÄÖÜ][a-zäöüßé]+(?:-?[A-Z][a-z]+)?"
NAME = rf"({WORD}(?: {WORD}| [A-Z]\b\.?)?)"
TITLE = r"(?:(?:Dr|Doctor|Mr|Mrs|Ms|Miss|Prof|Herr|Frau)\.? )"
GREETINGS = (
    "hi|hello|hey|dear|hiya|good morning|morning|evening|welcome|thanks|thank you|congrats|hallo|liebe|lieber|danke"
)
FAREWELLS = (
    "thanks|thank you|thx|regards|best|wishes|cheers|love|hugs|sincerely|yours|take care|blessings|bless|"
    "good luck|xx|xoxo|in advance|grüße|grüsse|gruß|gruss|lg|mfg|vg|danke"
)
LATIN_NAMES = [
    re.compile(
        rf"(?:^|(?<=[\n>])|(?<=[.!?] ))\s?(?i:{GREETINGS}),? {TITLE}?{NAME}(?= ?[,.!:;\n<-]|$| and | for | I\b)"
    ),
    re.compile(rf"^(?i:hi|hello|hey|dear|hallo) {TITLE}?({WORD})\b"),
    re.compile(rf"\b(?i:my name is|my name['’]s|ich heiße|mein name ist) {NAME}"),
    re.compile(rf"^(?i:hi|hello|hey)\b[^.\n]{{0,12}}[,.!] I(?:['’]m| am) ({WORD})(?=[,.]| and )"),
]
# These are tried on a post's last characters only.
SIGN_OFFS = [
    re.compile(rf"\b(?i:{FAREWELLS})[,.!]*(?:\s|<br ?/?>)*[-~]? ?{NAME}(?: ?x+)?[.!]?(?:\s|</p>)*$"),
    re.compile(rf"(?:[.!?] +|\n)[-~–—] ?{NAME}\s*$"),
    re.compile(rf"[.!?,]\s*\n\s*({WORD})(?: ?x+)?$"),
]

# Where a word is a name only if it is a common given name: "Linda, I agree", "hi john", "... good luck. Sue".
GREETED = re.compile(rf"^\W{{0,3}}(?:{GREETINGS}|oh|ok|to|well)?\W{{0,3}}(?<![a-z])([a-zü]{{3,}})\b(?!['’]s)", re.I)
THANKED = re.compile(rf"\b(?:{GREETINGS}|thx|thanks again|my name is|so much)[,!]? +([a-zü]{{3,}})\b", re.I)
SIGNED = re.compile(r"\b([A-Z][a-z]{2,}?)x{1,3}$|\b([^\W\d]{3,}) (?:x+|[A-Z]\.?)$|\b([^\W\d]{3,})\W{0,6}$")

SURNAME = (
    "(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁"
    "任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔汤張劉陳楊黃趙吳孫鄭])"
)
CHINESE_TITLE = "(?:主任|医生|医师|大夫|教授|老师|先生|女士|院长|护士|阿姨)"
CHINESE_NAMES = [
    re.compile(
        rf"(?:我叫|姓名:? ?|名字(?:叫|是)|名叫|联系人:? ?|署名:? ?)({SURNAME}{HAN}{{1,2}}?)"
        rf"(?!{HAN}(?<![今是男女性年来电手]))"
    ),
    re.compile(
        rf"(?:^|(?<=[\s,.!?:;。])|尊敬的|请问|谢谢|感谢|[你您]好)((?!谢谢|主任){SURNAME}{HAN}{{0,2}}?)"
        rf"{CHINESE_TITLE}(?=[,:! ]*[你您]好)"
    ),
    re.compile(
        rf"(?:^|尊敬的|请问|谢谢|感谢|[你您]好[,! ]?)((?!谢谢){SURNAME}{HAN}{{0,2}}?){CHINESE_TITLE}(?=[,:!。 ]|$)"
    ),
    re.compile(rf"(?:——|--|此致\s*敬礼!?)\s*({SURNAME}{HAN}{{1,2}})$"),
]
MAY_HOLD_CHINESE_NAME = re.compile(f"我叫|姓名|名字|名叫|联系人|署名|——|--|敬礼|{CHINESE_TITLE}")


@cache
def ordinary_words() -> frozenset[str]:
    """Words that stand where a name could, as in "Hi All" and "Thanks Metformin", in lower case."""
    words = {row["word"] for row in read_seed("not_names") + read_seed("stop_words")}
    words |= {row["term"] for row in read_seed("medical_terms")}
    for row in read_seed("diseases"):
        for column in ("name_en", "name_zh", "terms_zh", "terms_en", "terms_de"):
            words.update(row[column].casefold().split("|"))
    return frozenset(words)


@cache
def _given_names() -> frozenset[str]:
    return frozenset(row["name"] for row in read_seed("given_names"))


def replace_spans(text: str, find: Callable[[str], Iterator[tuple[int, int, str]]]) -> str:
    """Replace the (start, end, replacement) spans that `find` gives for the text's half-width copy.

    The copy has the text's length, so a number in full-width digits is found and the rest keeps its form.
    """
    parts, done = [], 0
    for start, end, replacement in sorted(
        find(text if text.isascii() else text.translate(HALF_WIDTH)), key=lambda span: (span[0], -span[1])
    ):
        if start >= done:
            parts += [text[done:start], replacement]
        done = max(done, end)
    return "".join(parts) + text[done:]


def contact_spans(text: str) -> Iterator[tuple[int, int, str]]:
    if MAY_HOLD_CONTACT.search(text := text if text.isascii() else text.translate(DASHES)):
        for mask, pattern in _CONTACTS:
            for found in pattern.finditer(text):
                yield *found.span(1), mask


def undisguised(text: str) -> str:
    """The text without its entities and inline markup if those hide a contact detail, and else as it is."""
    plain = DISGUISE.sub("", html.unescape(html.unescape(text)))
    if plain == text:
        return text
    shown, hidden = (
        {form[start:end] for start, end, _ in contact_spans(form.translate(HALF_WIDTH))} for form in (text, plain)
    )
    return plain if hidden - shown else text


def name_spans(text: str) -> Iterator[tuple[int, int, str]]:
    candidates = [found for pattern in LATIN_NAMES for found in pattern.finditer(text)]
    candidates += [found for pattern in SIGN_OFFS for found in pattern.finditer(text, max(0, len(text) - 80))]
    if MAY_HOLD_CHINESE_NAME.search(text):
        candidates += [found for pattern in CHINESE_NAMES for found in pattern.finditer(text)]
    for found in candidates:
        first, *rest = found[1].casefold().split()
        if first not in ordinary_words():
            # In "Thanks Anna Hope it helps", the name ends before the ordinary word.
            end = found.start(1) + len(first) if rest and rest[0] in ordinary_words() else found.end(1)
            yield found.start(1), end, "[name]"
    for maybe in (GREETED.match(text), SIGNED.search(text, max(0, len(text) - 30)), *THANKED.finditer(text)):
        if maybe and maybe[group := maybe.lastindex or 0].casefold() in _given_names():
            yield *maybe.span(group), "[name]"
