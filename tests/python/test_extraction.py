"""Model-written pages in each engine's markup, and in layouts that no engine has."""

import json
from datetime import datetime
from random import Random

import pytest

from needscope.forums.extraction import Extractor
from needscope.forums.page import Page
from needscope.forums.threads import Thread
from needscope.forums.times import Clock
from needscope.intake.pseudonyms import Key

NOW = datetime(2024, 5, 15, 12)
ASKED, ANSWERED = "My ankles swell on amlodipine. Is that usual?", "Mine did too, so my doctor halved the dose."
POSTS = [(11, "heron", "2024-03-14 09:30", ASKED), (12, "plover", "2024-03-15 18:05", ANSWERED)]
THIRD = (13, "dunlin", "2024-03-16 07:45", "Putting my feet up in the evening helped a little.")


def read(body, url="http://127.0.0.1/talk/7", head=""):
    html = f"<html lang='en'><title>Swollen ankles - Heart Club</title>{head}<body><h1>Swollen ankles</h1>{body}</body>"
    return Extractor().read(Page(html, url, NOW))


def filled(template, posts, quote=""):
    return "".join(
        template.format(id=number, name=name, time=time, text=quote * (number == 12) + text)
        for number, name, time, text in posts
    )


def seen(reading):
    return [(post.author, f"{post.time:%Y-%m-%d %H:%M}", post.body) for post in reading.posts]


ENGINES = {
    "xenforo 2": (
        "/threads/swollen-ankles.7/",
        '<article class="message" data-author="{name}" data-content="post-{id}"><dl><dt>Joined</dt>'
        "<dd>Jan 2, 2011</dd></dl>"
        '<div class="message-attribution"><time datetime="{time}">then</time></div><div class="bbWrapper">{text}</div>'
        '<aside class="message-signature"><div class="bbWrapper">Keep walking</div></aside></article>',
        '<blockquote class="bbCodeBlock--quote" data-quote="heron" data-source="post: 11">'
        '<div class="bbCodeBlock-title">'
        "heron said:</div><div>Is that usual?</div>"
        '<div class="bbCodeBlock-expandLink">Click to expand</div></blockquote>',
    ),
    "xenforo 1": (
        "/threads/swollen-ankles.7/",
        '<li id="post-{id}" class="message" data-author="{name}"><blockquote class="messageText">{text}</blockquote>'
        '<a class="datePermalink"><span class="DateTime" title="{time}">March</span></a></li>',
        '<div class="bbCodeQuote" data-author="heron"><aside><div class="attribution">heron said: '
        '<a href="goto/post?id=11#post-11">↑</a></div><blockquote>Is that usual?</blockquote></aside></div>',
    ),
    "invision": (
        "/topic/7-swollen-ankles/",
        '<article id="elComment_{id}"><aside><h3 class="cAuthorPane_author"><strong>{name}</strong> 41</h3></aside>'
        '<time datetime="{time}">1 yr</time><div data-role="commentContent">{text}</div></article>',
        '<blockquote class="ipsQuote" data-ipsquote-username="heron" data-ipsquote-contentcommentid="11">'
        '<div class="ipsQuote_citation">2 hours ago, heron said:</div><p>Is that usual?</p></blockquote>',
    ),
    "vanilla": (
        "/discussion/7/swollen-ankles",
        '<li class="ItemComment" id="Comment_{id}"><span class="Author"><a class="Username">{name}</a></span>'
        '<time datetime="{time}">March 2024</time><div class="Message">{text}</div></li>',
        '<blockquote class="Quote"><div class="QuoteAuthor"><a href="/profile/heron">heron</a> '
        '<a href="/discussion/comment/11#Comment_11">said</a>:</div>'
        '<div class="QuoteText">Is that usual?</div></blockquote>',
    ),
    "discuz": (
        "/thread-7-1-1.html",
        '<div id="post_{id}"><table id="pid{id}"><tr><td class="pls"><div class="authi">'
        '<a class="xw1">{name}</a></div></td>'
        '<td><em id="authorposton{id}">发表于 <span title="{time}">3 天前</span></em><table><tr>'
        '<td id="postmessage_{id}"><i class="pstatus">本帖最后由 x 编辑</i>{text}<font class="jammer">7 k# q</font>'
        '<span style="display:none">x9 ]</span></td></tr></table></td></tr></table></div>',
        '<div class="quote"><blockquote><font><a href="forum.php?mod=redirect&goto=findpost&pid=11&ptid=7">'
        "heron 发表于 2024-3-14 09:30</a></font><br>Is that usual?</blockquote></div>",
    ),
    "vbulletin 5": (
        "/forum/heart/7-swollen-ankles",
        '<li class="b-post" data-node-id="{id}"><div class="author">{name}</div>'
        '<div class="b-post__timestamp">{time}</div>'
        '<div class="js-post__content-text">{text}</div></li>',
        '<div class="bbcode_quote"><div class="bbcode_postedby">Originally posted by <strong>heron</strong> '
        '<a href="/node/7#post11"></a></div><div class="message">Is that usual?</div></div>',
    ),
    "vbulletin 3 and 4": (
        "/showthread.php?t=7",
        '<table id="post{id}"><tr><td class="thead"><a name="post{id}"></a>{time}</td></tr><tr><td>'
        '<a class="bigusername">'
        '{name}</a></td><td><div id="post_message_{id}">{text}</div><div>____<br>Keep walking</div></td></tr></table>',
        '<div style="margin:20px; margin-top:5px"><div>Quote:</div><table><tr><td class="alt2">'
        "<div>Originally Posted by "
        '<strong>heron</strong> <a href="showthread.php?p=11#post11"></a></div>'
        "<div>Is that usual?</div></td></tr></table></div>",
    ),
    "phpbb": (
        "/viewtopic.php?f=2&t=7&sid=0123",
        '<div id="p{id}" class="post"><div class="postbody"><p class="author">'
        '<a href="viewtopic.php"></a>by <strong>{name}'
        '</strong> » {time}</p><div class="content">{text}</div><div class="signature">Keep walking</div></div></div>',
        '<blockquote><div><cite>heron wrote: <a href="viewtopic.php?p=11#p11">↑</a>'
        "</cite>Is that usual?</div></blockquote>",
    ),
}


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_is_recognised_and_its_quotations_are_set_apart(engine):
    path, template, quote = ENGINES[engine]
    reading = read(filled(template, POSTS, quote), "http://127.0.0.1" + path)
    assert (reading.engine, reading.thread_id.removeprefix("discussion/")) == (engine, "7")
    assert seen(reading) == [post[1:] for post in POSTS]
    assert [post.post_id for post in reading.posts] == ["11", "12"]
    assert [(quote.author, quote.post_id, quote.text) for quote in reading.posts[1].quotes] == [
        ("heron", "11", "Is that usual?")
    ]


def test_qiuyi_gives_its_question_answers_and_disease():
    answer = (
        '<div class="answer"><a href="/doctor/{0}">医生{0}</a> 2015-06-0{0} 10:00<div class="wd_cont_s">{1}</div></div>'
    )
    reading = Extractor().read(
        Page(
            '<p class="position"><a href="/">首页</a> &gt; <a href="/d/1">内科</a> &gt; <a href="/d/2">冠心病</a></p>'
            '<div><div class="ask_title"><h1>胸口闷怎么办</h1></div><div class="wd_cont_s">'
            "<p>走快了就胸口闷。</p></div></div>"
            + answer.format(1, "先做心电图。")
            + answer.format(2, "注意休息，及时就诊。"),
            "http://127.0.0.1/question/42.htm",
            NOW,
        )
    )
    assert (reading.engine, reading.thread_id, reading.title) == ("qiuyi", "42", "胸口闷怎么办")
    assert reading.trail == ["首页", "内科", "冠心病"]
    assert [(post.author, post.body) for post in reading.posts] == [
        ("", "走快了就胸口闷。"),
        ("医生1", "先做心电图。"),
        ("医生2", "注意休息，及时就诊。"),
    ]


LAYOUTS = {
    "boxes": '<div class="a{id}"><div class="who"><a href="/members/{name}">{name}</a> Joined: 2011-01-02</div>'
    '<span>{time}</span><div class="t">{text}</div><div class="sig">Sent by {name} from the garden</div></div>',
    "rows in turn": '<tr><td><b class="user">{name}</b> {time}</td></tr><tr><td>{text}</td></tr>',
    "byline below": "<section><p>{text}</p>"
    '<footer>Posted by <a href="/u/{name}">{name}</a> on {time}</footer></section>',
    "byline in the text": '<div class="comment"><b>{name}</b> says: <small>{time}</small><br>{text}</div>',
    "plain byline": '<div class="entry"><div class="meta">Posted by {name} on {time}</div>'
    '<div class="text">{text}</div></div>',
}
SIMILAR = "".join(
    f'<li><a href="/talk/{number}">Another thread, number {number}</a><p>It starts like this, and goes on {word}.</p>'
    f'<a href="/u/{word}">{word}</a> 2024-01-0{number} 10:00</li>'
    for number, word in enumerate(["slowly", "quickly", "sadly", "well", "badly"], 1)
)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_unknown_layout_gives_its_posts_and_not_the_list_below_them(layout, count):
    posts = [*POSTS, THIRD][:count]
    tag = "table" if layout == "rows in turn" else "div"
    reading = read(f"<{tag}>{filled(LAYOUTS[layout], posts)}</{tag}><ul>{SIMILAR}</ul>")
    assert reading.engine == "generic"
    assert seen(reading) == [post[1:] for post in posts]


def test_a_list_with_excerpts_is_a_board():
    reading = read(f'<ul>{SIMILAR}</ul><a href="/board/heart?page=2">Next</a>', "http://127.0.0.1/board/heart")
    assert reading.posts == []
    assert [row.url for row in reading.listed] == [f"http://127.0.0.1/talk/{number}" for number in range(1, 6)]
    assert reading.next_url == "http://127.0.0.1/board/heart?page=2"


@pytest.mark.parametrize("indent", ['style="margin-left: {}0px"', 'data-depth="{}"'])
def test_indented_replies_are_under_the_post_above_them_and_a_removed_one_keeps_its_place(indent):
    posts = [
        *POSTS,
        (14, "[deleted]", "2024-03-15 20:00", "This post has been removed."),
        THIRD,
        (15, "knot", "2024-03-17 08:00", "Same here."),
    ]
    boxes = [
        filled(LAYOUTS["plain byline"], [post]).replace('"entry"', f'"entry" {indent.format(depth)}')
        for post, depth in zip(posts, [0, 1, 2, 3, 1], strict=True)
    ]
    found = read("".join(boxes)).posts
    assert [post.under and post.under.body for post in found] == [None, ASKED, ANSWERED, "[removed]", ASKED]


def test_a_question_in_other_markup_than_its_answers_comes_first():
    question = (
        f'<div class="question"><p>{ASKED}</p><span>asked by <a href="/u/heron">heron</a> 2024-03-14 09:30</span></div>'
    )
    assert seen(read(question + filled(LAYOUTS["boxes"], [POSTS[1], THIRD]))) == [post[1:] for post in (*POSTS, THIRD)]


def stated(post, **more):
    return {"author": {"name": post[1]}, "datePublished": post[2], "text": post[3]} | more


def test_json_ld_gives_nested_answers_and_yields_to_a_page_that_shows_more():
    question = stated(POSTS[0], **{"@type": "Question"})
    script = '<script type="application/ld+json">{}</script>'.format
    answered = question | {"acceptedAnswer": stated(POSTS[1], comment=[stated(THIRD)])}
    reading = read("", head=script(json.dumps({"@type": "QAPage", "mainEntity": answered})))
    assert seen(reading) == [post[1:] for post in (*POSTS, THIRD)]
    assert [post.under and post.under.author for post in reading.posts] == [None, "heron", "plover"]
    reading = read(filled(LAYOUTS["boxes"], [*POSTS, THIRD]), head=script(json.dumps(question)))
    assert seen(reading) == [post[1:] for post in (*POSTS, THIRD)]


def test_microdata_keeps_a_nested_comments_byline_out_of_its_parent():
    item = (
        '<div itemscope itemtype="https://schema.org/{}">{}<p itemprop="text">{}</p><i itemprop="author">{}</i>'
        '<meta itemprop="datePublished" content="{}"></div>'
    )
    inner = item.format("Comment", "", ANSWERED, "plover", POSTS[1][2])
    reading = read(item.format("DiscussionForumPosting", inner, ASKED, "heron", POSTS[0][2]))
    assert (reading.engine, seen(reading)) == ("schema.org", [post[1:] for post in POSTS])


def test_the_next_thread_is_not_the_next_page():
    assert read(filled(LAYOUTS["boxes"], POSTS) + '<a rel="next" href="/talk/8">Next topic</a>').next_url == ""


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("by Ann » Sat Jan 18, 2020 2:56 pm", "en", "2020-01-18 14:56"),
        ("Thu, Jun 23 '05, 7:14 PM", "en", "2005-06-23 19:14"),
        ("12:42am On Apr 24", "en", "2024-04-24 00:42"),
        ("Sunday 8th December", "en", "2023-12-08 00:00"),
        ("Yesterday at 4:25 AM", "en", "2024-05-14 04:25"),
        ("Monday at 9:00 PM", "en", "2024-05-13 21:00"),
        ("5h ago", "en", "2024-05-15 07:00"),
        ("2mo ago", "en", "2024-03-15 12:00"),
        ("Jan. 5, 2020, 3 p.m.", "en", "2020-01-05 15:00"),
        ("Jan. 5, 2020, noon", "en", "2020-01-05 12:00"),
        ("von anna 7 am 04.03.2020", "de", "2020-03-04 00:00"),
        ("an hour ago", "en", "2024-05-15 11:00"),
        ("1 year, 2 months ago", "en", "2023-03-15 12:00"),
        ("03/04/2020 10:00", "en", "2020-03-04 10:00"),
        ("03/04/2020 10:00", "en-gb", "2020-04-03 10:00"),
        ("2020-03-04 10:00 GMT+8", "en", "2020-03-04 02:00"),
        ("erstellt: 4. März 2020 um 15:05 Uhr", "de", "2020-03-04 15:05"),
        ("03.12.12 14:09", "de", "2012-12-03 14:09"),
        ("vor 2 Stunden", "de", "2024-05-15 10:00"),
        ("Gestern, 23:10", "de", "2024-05-14 23:10"),
        ("发表于 2020年3月4日 下午3:05", "zh", "2020-03-04 15:05"),
        ("2020-3-4 15:05:00", "zh", "2020-03-04 15:05"),
        ("3天前", "zh", "2024-05-12 12:00"),
        ("半小时前", "zh", "2024-05-15 11:30"),
        ("前天 08:15", "zh", "2024-05-13 08:15"),
        ("3月4日 08:15", "zh", "2024-03-04 08:15"),
        ("2 février 2005, 12h25", "fr", "2005-02-02 12:25"),
        ("version 3.10.2, 500 mg", "en", None),
    ],
)
def test_times_are_read_as_forums_write_them(text, language, expected):
    time = Clock(NOW, language, None).read(text)
    assert (time and f"{time:%Y-%m-%d %H:%M}") == expected


def tangle(random, depth=0):
    texts = [
        "2024-03-14 09:30",
        "by heron",
        "3 days ago",
        ASKED,
        "12",
        "Next",
        "heron wrote:",
        "²",
        "Views",
        "31/31/31",
    ]
    names = ["post", "author", "quote", "answer", "content", "bbWrapper", "Message", "ItemComment", "wd_cont_s", ""]
    links = ["/u/heron", "/talk/8", "?page=2", "#p1", "http://[bad", "/viewtopic.php?t=1&start=²", ""]
    tag = random.choice(["div", "div", "p", "a", "table", "tr", "td", "li", "blockquote", "h2", "hr", "time", "option"])
    inner = [
        tangle(random, depth + 1) if depth < 4 and random.random() < 0.6 else random.choice(texts) for _ in range(3)
    ]
    box = f'<{tag} class="{random.choice(names)}" href="{random.choice(links)}">{"".join(inner)}</{tag}>'
    return box * random.choice([1, 1, 2])


def test_any_tangle_of_markup_gives_posts_with_distinct_ids_or_a_reason():
    for seed in range(200):
        reading = read(tangle(Random(seed)))
        if reading.posts:
            ids = [row["post_id"] for row in Thread(reading.thread_id).records(reading, Key(b"test").digest)]
            assert all(ids) and len(set(ids)) == len(ids), seed
        else:
            assert reading.why_empty, seed
