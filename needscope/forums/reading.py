"""What one page or response was found to hold."""

from dataclasses import dataclass, field
from datetime import datetime

REMOVED = "[removed]"
ASKS_FOR_LOGIN = "it asks for a login"


@dataclass
class Quote:
    text: str = ""
    author: str = ""
    post_id: str = ""
    # The quoted post's place in its thread, where the page gives that and no id.
    number: str = ""


@dataclass
class Post:
    body: str = ""
    quotes: list[Quote] = field(default_factory=list)
    # The members whose profiles the text links to.
    mentioned: list[str] = field(default_factory=list)
    post_id: str = ""
    number: str = ""
    parent_id: str = ""
    parent_number: str = ""
    # The post of the same page that this one is nested or indented under.
    under: "Post | None" = field(default=None, repr=False, compare=False)
    author: str = ""
    role: str = ""
    # How many replies the site says that its thread has.
    reply_count: str = ""
    # The time as a reader sees it, and as the markup gives it to programs.
    time_text: str = ""
    time_code: str = ""
    time: datetime | None = None


@dataclass
class Listed:
    """A row of a board. `stamp` changes when the row shows that its thread did."""

    url: str
    # Stays the same when the address does not.
    key: str
    stamp: str = ""
    # Whether the row counts replies, so that an equal stamp means an equal thread.
    is_counted: bool = False
    active_at: datetime | None = None


@dataclass
class Reading:
    engine: str
    url: str = ""
    thread_id: str = ""
    title: str = ""
    # The breadcrumbs, from the site's home down to the board.
    trail: list[str] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    # False where the ids are anchors, which another thread may use again.
    has_site_ids: bool = False
    # Whether the page is known to be its thread's first.
    is_first_page: bool = False
    # A question with answers, each of which replies to it.
    is_question: bool = False
    # Whether a date such as 03/04/2020 had to be read by the custom of the page's language.
    is_date_order_assumed: bool = False
    listed: list[Listed] = field(default_factory=list)
    boards: list[str] = field(default_factory=list)
    next_url: str = ""
    why_empty: str = ""
