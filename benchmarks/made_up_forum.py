"""A generated forum whose every post and parent is known, served as an unknown engine, as phpBB or as Discourse."""

import json
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar
from urllib.parse import parse_qs, urlsplit

PER_PAGE = 20
SUBJECTS = ["metformin", "my blood pressure", "the new inhaler", "a low-salt diet", "the biopsy", "night-time cramps"]
SENTENCES = [
    "Has anyone had trouble with {}?",
    "I asked my doctor about {} last spring.",
    "For me {} got easier after a month.",
    "I would write down how {} changes from day to day.",
    "Nobody warned me about {}, so thank you for raising it.",
]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Post:
    id: int
    number: int
    author: str
    time: datetime
    text: str
    parent: "Post | None"


class Forum:
    """Each text ends in a mark such as zq17, its post's id. A reply moves its thread to the top of the board."""

    def __init__(self, size: int, longest: int = 70, seed: int = 0) -> None:
        self.random = random.Random(seed)
        self.threads: dict[int, list[Post]] = {}
        self.views: Counter[int] = Counter()
        self.size = 0
        while self.size < size:
            thread = len(self.threads) + 1
            length = longest if thread == 1 else min(longest, 1 + int(self.random.expovariate(0.1)))
            for _ in range(min(length, size - self.size)):
                self.reply(thread)

    def reply(self, thread: int) -> None:
        posts, choice = self.threads.setdefault(thread, []), self.random.choice
        self.size += 1
        words = " ".join(choice(SENTENCES).format(choice(SUBJECTS)) for _ in range(self.random.randint(1, 4)))
        parent = choice(posts[1:]) if len(posts) > 1 and self.random.random() < 0.5 else None
        time = datetime(2020, 1, 1) + timedelta(minutes=7 * self.size)
        author = f"member_{self.random.randrange(500)}"
        posts.append(Post(self.size, len(posts) + 1, author, time, f"{words} zq{self.size}", parent))

    def parents(self) -> dict[int, int | None]:
        return {post.id: post.parent.id if post.parent else None for posts in self.threads.values() for post in posts}

    def title(self, thread: int) -> str:
        return f"Question {thread} about {SUBJECTS[thread % len(SUBJECTS)]}"

    def _board(self, page: int) -> tuple[Sequence[int], bool]:
        return _page(sorted(self.threads, key=lambda thread: -self.threads[thread][-1].id), page)

    def unknown_engine(self, path: str) -> str | None:
        """Replies are nested, and a page holds twenty top-level posts with all that is under them."""
        page = int(parse_qs(urlsplit(path).query).get("page", ["1"])[0])
        onward = f'<p class="pages"><a href="?page={page + 1}">Next ›</a></p>'
        if urlsplit(path).path == "/heart":
            threads, has_more = self._board(page)
            rows = "".join(
                f'<tr><td><a href="/talk/{thread}">{self.title(thread)}</a></td>'
                f"<td>{len(self.threads[thread]) - 1}</td>"
                f"<td>{self.views[thread]}</td><td>{self.threads[thread][-1].time:%d %b %Y %H:%M}</td></tr>"
                for thread in threads
            )
            head = "<tr><th>Topic</th><th>Replies</th><th>Views</th><th>Latest</th></tr>"
            return _html("Heart", f"<table>{head}{rows}</table>{onward * has_more}")
        if not (found := re.match(r"/talk/(\d+)", path)) or (thread := int(found[1])) not in self.threads:
            return None
        self.views[thread] += 1
        posts = self.threads[thread]

        def tree(post: Post) -> str:
            replies = "".join(tree(other) for other in posts if other.parent is post)
            return (
                f'<li id="c{post.id}"><div class="who"><a href="/people/{post.author}">{post.author}</a> · '
                f'{post.time:%d %b %Y %H:%M}</div><div class="words"><p>{post.text}</p></div>'
                f'<a href="/answer?to={post.id}">Reply</a><ul>{replies}</ul></li>'
            )

        top, has_more = _page([post for post in posts if not post.parent], page)
        return _html(self.title(thread), f"<ul>{''.join(map(tree, top))}</ul>{onward * has_more}")

    def phpbb(self, path: str) -> str | None:
        """A reply quotes its parent: every other one with a link, and the rest by author and words alone."""
        query = {name: int(values[0]) for name, values in parse_qs(urlsplit(path).query).items()}
        start, thread = query.get("start", 0), query.get("t", 0)
        own = f"viewtopic.php?t={thread}" if thread else "viewforum.php?f=2"
        onward = f'<div class="pagination"><a rel="next" href="./{own}&amp;start={start + PER_PAGE}">Next</a></div>'
        if path.startswith("/viewforum.php"):
            threads, has_more = self._board(start // PER_PAGE + 1)
            rows = "".join(
                f'<li class="row"><dl><dt><a class="topictitle" href="./viewtopic.php?t={thread}&amp;sid='
                f'{self.random.randbytes(16).hex()}">{self.title(thread)}</a></dt><dd class="posts">'
                f'{len(self.threads[thread]) - 1} <dfn>Replies</dfn></dd><dd class="views">{self.views[thread]} '
                f"<dfn>Views</dfn></dd></dl></li>"
                for thread in threads
            )
            return _html("Heart", f'<ul class="topiclist">{rows}</ul>{onward * has_more}')
        if thread not in self.threads:
            return None
        self.views[thread] += 1
        posts, has_more = _page(self.threads[thread], start // PER_PAGE + 1)
        boxes = ""
        for post in posts:
            quote = ""
            if parent := post.parent:
                link = f'<a href="./viewtopic.php?p={parent.id}#p{parent.id}">↑</a>' * (post.id % 2)
                quote = f"<blockquote><div><cite>{parent.author} wrote: {link}</cite>{parent.text}</div></blockquote>"
            boxes += (
                f'<div id="p{post.id}" class="post"><div class="postbody"><p class="author"><a href="./{own}"></a>by '
                f'<strong><a class="username">{post.author}</a></strong> » {post.time:%a %b %d, %Y %I:%M %p}</p>'
                f'<div class="content">{quote}{post.text}</div>'
                '<div class="signature">One day at a time</div></div></div>'
            )
        return _html(self.title(thread), boxes + onward * has_more)

    def discourse(self, path: str) -> str | None:
        route, query = urlsplit(path).path, parse_qs(urlsplit(path).query)
        if route == "/categories.json":
            return json.dumps({"category_list": {"categories": [{"id": 5, "name": "Heart"}]}})
        if route == "/c/heart/5.json":
            threads, has_more = self._board(page := int(query.get("page", ["0"])[0]) + 1)
            topics = [
                {"id": thread, "posts_count": len(posts := self.threads[thread]), "bumped_at": f"{posts[-1].time}"}
                for thread in threads
            ]
            more = {"more_topics_url": f"/c/heart/5?page={page}"} if has_more else {}
            return json.dumps({"topic_list": {"topics": topics, **more}})
        if not (found := re.fullmatch(r"/t/(\d+)(/posts)?\.json", route)):
            return None if "." in route else '<meta name="generator" content="Discourse 3.5"><div id="main"></div>'
        posts = self.threads[thread := int(found[1])]
        chosen = [post for post in posts if str(post.id) in query["post_ids[]"]] if found[2] else posts[:PER_PAGE]
        items = [
            {
                "id": post.id,
                "topic_id": thread,
                "post_number": post.number,
                "reply_to_post_number": post.parent and post.parent.number,
                "username": post.author,
                "created_at": f"{post.time.isoformat()}Z",
                "cooked": f"<p>{post.text}</p>",
            }
            for post in chosen
        ]
        if found[2]:
            return json.dumps({"id": thread, "post_stream": {"posts": items}})
        stream = {"posts": items, "stream": [post.id for post in posts]}
        return json.dumps({"id": thread, "title": self.title(thread), "category_id": 5, "post_stream": stream})


START_PATHS = {"unknown_engine": "/heart", "phpbb": "/viewforum.php?f=2", "discourse": "/c/heart/5"}
# A post's mark, and its parent's.
MARKS = r"""
    with posts as (select *, regexp_extract(body, 'zq(\d+)$', 1)::integer as mark from raw.posts)
    select posts.mark, if(posts.parent_id is null, null, coalesce(parents.mark, -1))
    from posts left join posts as parents on posts.parent_id = parents.post_id
    order by all
"""


def _page(items: Sequence[Item], page: int) -> tuple[Sequence[Item], bool]:
    return items[(page - 1) * PER_PAGE : page * PER_PAGE], len(items) > page * PER_PAGE


def _html(title: str, content: str) -> str:
    return (
        f'<!doctype html><html lang="en"><title>{title} - Made-up Forum</title><nav><a href="/">Home</a> '
        f'<a href="/login">Log in</a></nav><h1>{title}</h1>{content}<footer>Generated for testing.</footer></html>'
    )
