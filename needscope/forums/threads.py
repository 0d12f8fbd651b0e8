"""Gives the posts of a thread's pages their ids and parents, as the records that intake takes."""

import itertools
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from needscope.forums.addresses import split_page
from needscope.forums.reading import Post, Reading
from needscope.forums.times import is_relative

# A keyed hash, so that an id cannot be used to test a guess at a name or a masked number.
Digest = Callable[..., str]


@dataclass
class Thread:
    """What is remembered between a thread's pages: ids, and no one's words."""

    thread_id: str
    # The id that each post was given, by the mark that recognises it on another page.
    ids: dict[str, str] = field(default_factory=dict)
    # Whether its pages have been read from the first on, so that an id it has not seen is of another thread.
    is_whole: bool = False
    # The ids that earlier crawls gave, by a post's words and by its byline, where the site has none to rely on.
    earlier: dict[str, str] = field(default_factory=dict)

    def records(self, reading: Reading, digest: Digest) -> list[dict[str, str]]:
        """The posts that no earlier page showed."""
        self.is_whole |= reading.is_first_page
        # Some sites count their anchors from 1 again on every page.
        anchors = {post.post_id for post in reading.posts}
        restarts = not (reading.has_site_ids or reading.is_first_page) and {"0", "1"} & anchors
        page = f"{split_page(reading.url)[1] or len(self.ids)}." if restarts else ""
        known = set(self.ids)
        if reading.has_site_ids and all(anchors):
            marks = [post.post_id for post in reading.posts]
            self.ids.update(zip(marks, marks, strict=True))
        else:
            marks = list(self._mark(reading, page, digest))
        given = {id(post): self.ids[mark] for post, mark in zip(reading.posts, marks, strict=True)}
        new: dict[str, Post] = {}
        for post, mark in zip(reading.posts, marks, strict=True):
            if mark not in known:
                new.setdefault(self.ids[mark], post)  # A page may show its best answer twice.
        return [
            self._record(reading, post, name, self._parent(reading, post, given, page)) for name, post in new.items()
        ]

    def _mark(self, reading: Reading, page: str, digest: Digest) -> Iterator[str]:
        """Each post's mark, after giving the post an id."""
        posts = reading.posts
        opener = posts[0] if _starts_with_opener(reading) else None
        on_page: Counter[str] = Counter()
        wordings = [digest(self.thread_id, post.author, post.body, [one.text for one in post.quotes]) for post in posts]
        used, unedited = set(self.ids.values()), {self.earlier.get(f"p_{words}") for words in wordings}
        for post, words in zip(posts, wordings, strict=True):
            time = post.time_code or ("" if is_relative(post.time_text) else post.time_text)
            on_page[words] += 1
            content = f"{words} {digest(time, on_page[words])}"
            mark = content if not post.post_id or (page and content in self.ids) else page + post.post_id
            if mark not in self.ids:
                self.ids[mark] = self.thread_id if post is opener else post.post_id and self._id_of(reading, mark)
                if not (reading.has_site_ids and self.ids[mark]):
                    byline = digest(post.author, post.post_id or post is opener or (":" in time and time) or content)
                    self.ids[mark] = self.ids[content] = self._lasting_id(self.ids[mark], words, byline, used, unedited)
                used.add(self.ids[mark])
            yield mark

    def _lasting_id(self, usual: str, words: str, byline: str, used: set[str], unedited: set[str | None]) -> str:
        """A post keeps its id when another's deletion moves it, by its words, and when it is edited, by its byline."""
        names = (f"p_{words}" + f"_{count}" * (count > 1) for count in itertools.count(1))
        worded = next(name for name in names if self.earlier.get(name, name) not in used)  # Two "Thanks" are two posts.
        edited = self.earlier.get(byline)
        post_id = (
            self.earlier.get(worded)
            or (edited not in used and edited not in unedited and edited)
            or (usual not in self.earlier.values() and usual)
            or worded
        )
        self.earlier[worded] = self.earlier[byline] = post_id
        return post_id

    def _id_of(self, reading: Reading, anchor: str) -> str:
        return anchor if reading.has_site_ids else f"{self.thread_id}#{anchor}"

    def _parent(self, reading: Reading, post: Post, given: dict[int, str], page: str) -> str:
        """What the site states comes first, then nesting, then a quotation. Intake goes on by the quoted words."""

        def named(anchor: str) -> str:
            known = self.ids.get(page + anchor) or self.ids.get(anchor)
            return known or ("" if self.is_whole or not anchor else self._id_of(reading, anchor))

        under = given.get(id(post.under), "")
        is_nested = post.under is not None and under != self.thread_id
        quoted = next(filter(None, (named(quote.post_id) for quote in post.quotes)), "")
        stated = post.parent_id and (named(post.parent_id) or self._id_of(reading, post.parent_id))
        parent = stated or (under if is_nested else quoted or under) or (self.thread_id if reading.is_question else "")
        return "" if parent == given[id(post)] else parent

    def _record(self, reading: Reading, post: Post, post_id: str, parent_id: str) -> dict[str, str]:
        body, quoted = post.body, "\n\n".join(quote.text for quote in post.quotes if quote.text)
        is_first = post is reading.posts[0] and not parent_id and (reading.is_first_page or post.number == "1")
        if is_first and not body:  # A thread that opens by quoting an article is about that article.
            body, quoted = quoted, ""
        if (
            reading.title
            and (subject := body.partition("\n"))[2]
            and subject[0] in (f"Re: {reading.title}", f"AW: {reading.title}")
        ):
            body = subject[2]
        is_later = post.number not in ("", "1") or (not reading.is_first_page and bool(split_page(reading.url)[1]))
        names = [*post.mentioned, *(quote.author for quote in post.quotes)]
        return {
            "post_id": post_id,
            "thread_id": self.thread_id,
            "parent_id": parent_id,
            "author": post.author,
            "author_role": post.role,
            "posted_at": post.time.isoformat() if post.time else "",
            "posted_at_text": post.time_text or post.time_code,
            "board": reading.trail[-1] if reading.trail else "",
            # A post with no text would be taken to say its title.
            "title": reading.title if body or is_first or post_id == self.thread_id else "",
            "body": body,
            "quoted_text": quoted,
            "url": reading.url,
            "parent_number": post.parent_number or next(filter(None, (quote.number for quote in post.quotes)), ""),
            # Filled in where the quotation may name the parent.
            "quoted_author": (post.quotes[0].author or "?") if post.quotes and not post.parent_id else "",
            "mentioned": json.dumps(names) if any(names) else "",
            "post_number": post.number,
            "reply_count": post.reply_count,
            # Keeps the earliest post of a thread that lacks its first page from being taken for the opener.
            "is_reply": "true" if is_later and not parent_id else "",
            "board_path": " > ".join(reading.trail) if len(reading.trail) > 1 else "",
        }


def _starts_with_opener(reading: Reading) -> bool:
    """Whether the first post goes by its thread's id. It keeps that when replies change how the page is read."""
    first, last = reading.posts[0], reading.posts[-1]
    if reading.has_site_ids:
        return not first.post_id
    is_newest_first = first.time and last.time and first.time > last.time and not last.under
    return reading.is_question or (reading.is_first_page and not is_newest_first)
