"""Turns a post's markup into its own words and its quotations."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from lxml import etree
from lxml.etree import _Element as Element

from needscope.forums.addresses import PROFILE, local_part
from needscope.forums.reading import REMOVED, Post, Quote
from needscope.forums.selectors import text_of

BLOCK_TAGS = (
    "address article aside blockquote body br center cite dd details div dl dt fieldset figure footer form h1 h2 h3 h4 "
    "h5 h6 header hr legend li main nav ol p pre section summary table tbody td th tr ul"
)
BLOCKS = frozenset(BLOCK_TAGS.split())
NO_TEXT = frozenset(["script", "style", "svg", "template", "select", "textarea", "button", "iframe", "object", "video"])
HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden|font-size:\s*0(px)?\s*(;|$)", re.I)
SIGNATURE = r"signatur|(^|[\s_-])(sig|sign|jammer)\d*($|\s)"
# What an engine puts among the author's words.
NOT_THE_POST = re.compile(
    SIGNATURE + r"|last-?edit|postedit|edited|edit-?note|pstatus|expandLink|quoteExpand|endmarker|sr-only|adsbygoogle"
    r"|(^|[\s_-])(actions?|action[_-]bar|options|controls|buttons|toolbar|share|sharing|reactions|likes|ads?)($|\s)",
    re.I,
)
QUOTE = re.compile(r"(?<!to)(?<!multi)quote|(^|\s)(zitat|quoted|citation)($|\s)", re.I)
QUOTE_TAGS = frozenset(["div", "aside", "table", "fieldset", "section", "figure"])
QUOTE_HEAD = re.compile(r"title|citation|posted-?by|attribution|author|head", re.I)
ATTRIBUTIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(?:originally posted by|posted by|zitat von|quote from:?|envoyé par) (.{1,40}?)(?: (?:on|am) .*)?[\s:↑»]*",
        r"(?:(?:on|am) .{6,40}, |.{3,20} ago, |vor .{3,20} )?(?:(.{1,40}?) (?:said|wrote|schrieb|hat geschrieben)"
        r"(?: (?:on|am) .{6,30})?|schrieb (.{1,40}?)) ?:[\s↑»]*(?:.{0,30}\d:\d\d.{0,6})?",
        r"(?:原帖由 ?)?(.{1,30}?) (?:于 .{8,20} 发表|发表于 .{3,22})",
        r"(?:quote|zitat|引用|citation) ?[:：]?()",
    )
]
POST_LINK = re.compile(
    r"#(?:post|p|msg|message|comment|pid|entry|reply|findComment)?[-_]?(\d+)$|[?&;](?:p|pid|msg|postid|comment)=(\d+)"
    r"|/(?:posts?|comments?)(?:/|-|\?id=)(\d+)",
    re.I,
)
# The line that older versions of phpBB and vBulletin draw above a signature.
SIGNATURE_RULE = re.compile(r"\n_{17,18}\n[^_]{0,400}$")
REMOVAL_NOTICE = re.compile(
    r"\W*(?:\[(?:deleted|removed)\]|(?:this |the )?(?:post|comment|message|reply) (?:has been |was |is )?"
    r"(?:deleted|removed|withdrawn|hidden|flagged)\b.{0,80}|(?:dieser )?(?:beitrag|kommentar) (?:wurde )?.{0,40}"
    r"(?:gelöscht|entfernt).{0,30}|(?:提示[:：] ?)?(?:作者被禁止或删除|[该此本]?(?:帖子?|回复|楼层"
    r"|内容)已?被.{0,8}(?:删除|屏蔽)).{0,20})",
    re.I,
)
BREAK = "\x1e"
# Old forums hold Windows-1252's quotation marks and dashes as control characters.
WINDOWS_MARKS = {code: bytes([code]).decode("cp1252") for code in (0x85, *range(0x91, 0x98))}


@dataclass
class _Passage:
    """The post itself or a quotation in it, while it is being read."""

    element: Element
    quote: Quote = field(default_factory=Quote)
    pieces: list[str] = field(default_factory=list)
    # The lines of the quotations inside it.
    inner: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [
            line
            for piece in "".join(self.pieces).translate(WINDOWS_MARKS).split(BREAK)
            if (line := " ".join(piece.split()))
        ]


def is_hidden(element: Element) -> bool:
    """A spoiler starts hidden too, but its words are the author's."""
    if element.get("hidden") is None and not HIDDEN.search(element.get("style", "")):
        return False
    around = [element, *list(element.iterancestors())[:3]]
    return not any(re.search("spoil|quotecontent|collaps", other.get("class", ""), re.I) for other in around)


def is_quote(element: Element) -> bool:
    classes = element.get("class", "")
    if element.tag == "blockquote":  # Some engines indent a whole post, or its signature, with one.
        return not re.search("post_?-?(content|text|body)|message|signature|edited", classes, re.I)
    return element.tag in QUOTE_TAGS and bool(QUOTE.search(classes))


def linked_post(href: str) -> str:
    found = POST_LINK.search(href)
    return found[found.lastindex or 0] if found else ""


def read_body(body: Element, drop: Collection[Element | str] = (), quotes: Collection[Element] = ()) -> Post:
    """`drop` holds elements and exact pieces of text to leave out, and `quotes` the quotations that no markup shows."""
    post, open_passages = Post(), [_Passage(body)]
    walk = etree.iterwalk(body, events=("start", "end"))
    preformatted = 0

    def write(text: str | None) -> None:
        if text and not (drop and " ".join(text.split()) in drop):
            open_passages[-1].pieces.append(text.replace("\n", BREAK) if preformatted else text)

    for event, element in walk:
        passage, tag = open_passages[-1], element.tag
        preformatted += (tag == "pre" or "pre-" in element.get("style", "")) * (1 if event == "start" else -1)
        if tag in BLOCKS:
            passage.pieces.append(BREAK)
        if event == "end":
            if element is passage.element and element is not body:
                _close_quote(open_passages.pop(), open_passages[-1], post if len(open_passages) == 1 else None)
            write(element.tail if element is not body else None)
            continue
        classes = element.get("class", "")
        if element is not body:
            if tag in NO_TEXT or element in drop or NOT_THE_POST.search(classes) or is_hidden(element):
                walk.skip_subtree()
                continue
            if len(open_passages) > 1 and _read_heading(element, passage):
                walk.skip_subtree()
                continue
            # The wrappers of one quotation are quotations by their names too. Only a new heading starts another.
            if element in quotes or is_quote(element):
                if len(open_passages) == 1 or passage.quote.author or passage.lines():
                    open_passages.append(_open_quote(element, passage))
                else:
                    _read_attributes(element, passage.quote)
        if tag == "a" and (
            PROFILE.search(local_part(element.get("href", ""))) or re.search("mention|username", classes, re.I)
        ):
            if re.fullmatch(r"[^/:]{2,40}", name := text_of(element).lstrip("@")) and len(name.split()) < 4:
                post.mentioned.append(name)
        elif tag == "img" and re.search("emoji|smil|emoticon", classes) and not element.get("alt", "").isascii():
            write(element.get("alt"))
        write(element.text)
    post.body = SIGNATURE_RULE.sub("", "\n".join(open_passages[0].lines()))
    if len(post.body) < 130 and REMOVAL_NOTICE.fullmatch(post.body):
        post.body = REMOVED
    return post


def read_markup(markup: str) -> Post:
    """A post's text as an API gives it."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return read_body(etree.fromstring(f"<div>{markup}</div>".encode("utf-8", "replace"), parser))


def _open_quote(element: Element, outer: _Passage) -> _Passage:
    passage = _Passage(element)
    _read_attributes(element, passage.quote)
    if (lines := outer.lines()) and (author := _attributed(lines[-1])) is not None:  # It stands above the box.
        passage.quote.author = passage.quote.author or author
        outer.pieces = [BREAK.join(lines[:-1]), BREAK]
    return passage


def _close_quote(passage: _Passage, outer: _Passage, post: Post | None) -> None:
    quote, lines = passage.quote, passage.lines()
    while lines and (author := _attributed(lines[0], passage.element)) is not None:
        heading = lines.pop(0)
        quote.author = quote.author or author
        for link in passage.element.iter("a"):
            if text_of(link) in heading:
                quote.post_id = quote.post_id or linked_post(link.get("href", ""))
            break
    outer.pieces.append(BREAK)
    quote.text = "\n".join(passage.inner + lines)
    if post is None:
        outer.inner.append(quote.text)
    else:
        post.quotes.append(quote)


def _attributed(line: str, quote: Element | None = None) -> str | None:
    """The author that a quotation's heading names, "" for a heading without one, and None for any other line."""
    if len(line) > 120:
        return None
    link = next(quote.iter("a"), None) if quote is not None else None
    if link is not None and line == text_of(link) + ":":
        return line[:-1]
    found = next(filter(None, (pattern.fullmatch(line) for pattern in ATTRIBUTIONS)), None)
    return found[found.lastindex or 0] if found else None


def _read_attributes(element: Element, quote: Quote) -> None:
    def first(*names: str) -> str:
        return next(filter(None, map(element.get, names)), "")

    quote.author = quote.author or first("data-quote", "data-username", "data-author", "data-ipsquote-username")
    post_id = first("data-ipsquote-contentcommentid", "data-source", "data-post-id", "data-commentid", "data-pid")
    quote.post_id = quote.post_id or re.sub(r"\D", "", post_id) or linked_post(first("cite"))
    if element.get("data-post"):  # Discourse
        quote.number = f"{element.get('data-topic', '')}/{element.get('data-post')}"


def _read_heading(element: Element, passage: _Passage) -> bool:
    """Whether the element is the heading of the open quotation, whose author and post it then gives."""
    if not (element.tag in ("cite", "legend", "header") or QUOTE_HEAD.search(element.get("class", ""))):
        return False
    heading = text_of(element)
    if len(heading) > 150 or passage.lines():
        return False
    quote = passage.quote
    quote.author = quote.author or _attributed(heading) or (heading[:-1] if heading.endswith(":") else "")
    for link in element.iter("a"):
        quote.post_id = quote.post_id or linked_post(link.get("href", ""))
    return True
