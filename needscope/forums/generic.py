"""Reads the posts of a page that no engine describes."""

import re

from needscope.forums.addresses import split_page
from needscope.forums.bodies import read_body
from needscope.forums.bylines import read_bylines
from needscope.forums.frames import Frame, frames_around, nest
from needscope.forums.outline import span
from needscope.forums.page import Page
from needscope.forums.reading import Post
from needscope.forums.repetition import find_frames
from needscope.forums.selectors import select_all, text_of
from needscope.settings import Site

REPLY_PREFIX = re.compile(r"^(re|aw|回复) ?[:：] ?", re.I)


def read_generic(page: Page, site: Site | None) -> tuple[list[Post], bool]:
    """The posts, and whether the page has a list of threads."""
    outline = page.outline
    replies, opener, is_list = find_frames(page)
    frames = frames_around(outline, [frame.body for frame in replies]) if len(replies) > 1 else replies
    nest(outline, frames)
    bylines = read_bylines(page, frames)
    # On a later page, only a longer text can be the opening post again, and not some line of the page's head.
    if opener and split_page(page.url)[1] and outline.content(span(opener.body)) < 40:
        opener = None
    if opener:
        [own], first = read_bylines(page, [opener]), bylines[0].post
        # A page's header may repeat the first post's byline beside a summary, and a profile may look like a post.
        is_same_byline = own.post.time_text in first.time_text and own.post.author in ("", first.author)
        is_profile = (
            bool(first.author) and first.author in outline.text(opener.body)[:40] and own.post.author == first.author
        )
        opening = outline.text(frames[0].body)[:40]
        if (
            is_profile
            or (first.time_text and is_same_byline)
            or (len(opening) == 40 and opening in outline.text(opener.body)[10:])
        ):
            opener = None
        else:
            frames, bylines = [opener, *frames], [own, *bylines]
    drop = {frame.box.element for frame in frames if frame.under} | select_all(page.root, site.drop if site else ())
    headings = [
        heading for heading in page.root.iter("h1", "h2", "h3") if REPLY_PREFIX.sub("", text_of(heading)) == page.title
    ]
    quotes = select_all(page.root, site.quote if site else ())
    posts: dict[Frame, Post] = {}
    for frame, byline in zip(frames, bylines, strict=True):
        posts[frame] = post = byline.post
        text = read_body(frame.body.element, drop.union(byline.inside, headings), quotes)
        post.body, post.quotes, post.mentioned = text.body, text.quotes, text.mentioned
    answers = [frame for frame in frames if any("answer" in node.names for node in (frame.box, frame.body))]
    is_answered = bool(answers) and answers == frames[1:]
    opener = frames[0] if is_answered else opener
    is_threaded = is_answered or any(frame.under for frame in frames)
    for frame, post in posts.items():
        above = frame.under or (opener if is_threaded and frame is not opener else None)
        post.under = posts[above] if above else None
    return list(posts.values()), is_list
