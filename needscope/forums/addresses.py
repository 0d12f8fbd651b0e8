"""What a URL says: its site, its page number, and whether it leads to a member or an action."""

import re
from urllib.parse import urlsplit, urlunsplit

SESSION = re.compile(r"(sid|phpsessid|jsessionid|sessionid|hilit|highlight|extra|utm_\w+)=.*|s=([0-9a-f]{32})?", re.I)
PAGE_PARAMETER = re.compile(r"(?:page|paged|pg|pn|page_?n(?:o|um|umber)|seite|start|offset|st|p)=(\d+)", re.I)
PAGE_IN_PATH = re.compile(r"(?:[/_-](?:page|seite)[/_-]?(\d+)|[/-]p(\d{1,3}))(?=/?$|\.html?$)", re.I)
PROFILE = re.compile(
    r"(^|[/?&;=])(profiles?|profil|members?|memberlist|mitglied(er)?|users?|u|people|authors?|doctors?|space-u\w+"
    r"|user[_-](info|profile|dashboard))([/.?;&-]|$)|mod=space|showuser|viewprofile|[?&]author=",
    re.I,
)
LOGIN = re.compile(r"(^|[/?&;=])(log_?[io](n|ut|gging)|sign[_-]?(in|on|up|out)|register|anmelden|sso)([/.?;&]|$)", re.I)
ACTION = re.compile(
    r"(^|[/?&;=])(search|reply|newreply|newthread|posting|new|create|edit|delete|report|quote|print|printthread|share"
    r"|likes|reactions|subscribe|markread|feed|rss|tags?|tagged|faq|help|privacy|terms|contact|imprint|impressum|cart)([/.?;&]|$)"
    r"|[?&;](sort|order|orderby|sortby|sort_by|filter|prefix_id|typeid|lang)=|\.(jpe?g|png|gif|pdf|zip|rss|xml)$",
    re.I,
)


def tidy(url: str) -> str:
    """Without its fragment, session id and tracking, none of which change the page."""
    parts = urlsplit(url)
    query = "&".join(part for part in parts.query.split("&") if part and not SESSION.fullmatch(part))
    path = re.sub(r";jsessionid=[^/]*", "", parts.path, flags=re.I)
    return urlunsplit((parts.scheme, parts.netloc.lower(), path or "/", query, ""))


def site_of(url: str) -> str:
    """The host without www, with its port unless that is the usual one. Empty for anything but plain HTTP(S)."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or "\\" in parts.netloc:
        return ""
    is_usual = port in (None, {"http": 80, "https": 443}[parts.scheme])
    return parts.hostname.removeprefix("www.") + ("" if is_usual else f":{port}")


def local_part(url: str) -> str:
    return re.sub(r"^([a-z]+:)?//[^/?#]*|#.*", "", url, flags=re.I)


def split_page(url: str) -> tuple[str, str]:
    """The address of the first page, and this page's number or offset, which is empty on the first."""
    if found := re.search(r"(/thread-\d+)-(\d+)-\d+\.html$", url):  # Discuz!, with the board's page last
        return f"{url[: found.start()]}{found[1]}-1-1.html", found[2] if int(found[2]) > 1 else ""
    parts = urlsplit(tidy(url))
    path, query, page = parts.path, [part for part in parts.query.split("&") if part], ""
    for part in query:
        # `p` numbers a page only beside another id. Alone, it is the id.
        if (found := PAGE_PARAMETER.fullmatch(part)) and (
            not part.startswith("p=") or (len(found[1]) < 4 and re.search(r"\d", local_part(url).replace(part, "")))
        ):
            query.remove(part)
            page = "" if int(found[1]) <= (not part.lower().startswith(("st", "offset"))) else found[1]
            break
    else:
        if (found := PAGE_IN_PATH.search(path)) and (found[1] or re.search(r"\d", path[: found.start()])):
            folder = "/" * bool(re.search(r"\.\d+/page-\d+$", path))  # XenForo's threads end in a slash.
            path, number = path[: found.start()] + folder + path[found.end() :], found[1] or found[2]
            page = number if int(number) > 1 else ""
    return urlunsplit((parts.scheme, parts.netloc, path or "/", "&".join(query), "")), page


def thread_key(url: str) -> str:
    """The same for every page of a thread, as far as the address shows."""
    return re.sub(r"/(?=\?|$)", "", local_part(split_page(url)[0])) or "/"


def is_other_page(url: str, of: str) -> bool:
    """Whether two addresses differ by no more than a page number could make them."""
    if thread_key(url) == thread_key(of):
        return True
    ours, theirs = (re.findall(r"\d+|[^\W\d_]+", local_part(address)) for address in (url, of))
    for token in list(theirs):
        if token in ours:
            ours.remove(token)
            theirs.remove(token)
    if not ours:  # The first page has no number.
        ours, theirs = theirs, ours
    return sum(map(str.isdigit, ours)) == 1 and len(ours) <= 3 and all(map(str.isdigit, theirs)) and len(theirs) <= 1


def shape(url: str) -> str:
    """What the addresses of one kind of page have in common: /topic/12-a-title is /topic/*."""
    parts = urlsplit(split_page(url)[0])
    *folders, last = parts.path.strip("/").split("/")
    is_script = bool(parts.query) and not re.search(r"\d", last)
    path = [re.sub(r".*[\d%].*|.*-.*-.*", "*", folder) for folder in folders] + [last if is_script else "*"]
    lead = re.match(r"(view|show)?(thread|topic|forum|board|[tfq])(?=[-_]?\d[\d_-]*(\.\w+)?$)", last)
    names = sorted(re.sub(r"=.*|\d.*", "", part) for part in parts.query.split("&"))
    return "/".join(path) + (lead[0] if lead else "") + "?" + "&".join(names)
