"""Saved pages, API responses and dumps, all model-written."""

import gzip
import json
from datetime import datetime

import pytest

from benchmarks.made_up_forum import MARKS, Forum
from needscope.intake import saved

BOX = '<div class="post"><a href="/u/{0}">{0}</a> <span>{1}</span><div class="text">{2}</div></div>'


def page(*posts, number=1, head=""):
    address = f'<link rel="canonical" href="http://127.0.0.1/talk/7?page={number}">'
    return f"<html><title>Cramps</title>{head}{address}<h1>Cramps</h1>{''.join(BOX.format(*post) for post in posts)}"


def submission(name, **more):
    return {
        "id": name,
        "subreddit": "diabetes",
        "created_utc": 1583280000,
        "author": "ann_1",
        "title": "Q &amp; A",
        "selftext": "Why?",
    } | more


def comment(name, parent, **more):
    return {
        "id": name,
        "subreddit": "diabetes",
        "created_utc": "1583280060",
        "author": "bo_2",
        "link_id": "t3_a",
        "parent_id": parent,
        "body": "Because.",
    } | more


def listing(*things):
    return {
        "kind": "Listing",
        "data": {"children": [thing if "kind" in thing else {"kind": "t1", "data": thing} for thing in things]},
    }


def test_pages_imported_one_by_one_find_the_parents_that_they_quote(home):
    forum = Forum(70)
    for start in range(0, 70, 20):
        address = f'<link rel="canonical" href="http://127.0.0.1/viewtopic.php?t=1&start={start}">'
        assert home.load(address + forum.phpbb(f"/viewtopic.php?t=1&start={start}"), name=f"{start}.html") == 0
    assert home.rows(MARKS) == sorted(forum.parents().items())
    assert home.column("select count(*) from raw.posts where concat(body, quoted_text) like '%member_%'") == [0]
    assert home.rows("select posted_at, posted_at_text from raw.posts where post_id = '1'") == [
        (datetime(2020, 1, 1, 0, 7), "Jan 01, 2020 12:07 AM")
    ]


def test_posts_without_ids_keep_their_first_time_and_are_not_doubled(home):
    first = [("ann", "2 hours ago", "Why do I get cramps at night?"), ("bo", "1 hour ago", "Try stretching.")]
    later = [("ann", "3 months ago", first[0][2]), ("bo", "3 months ago", first[1][2])]
    home.load(page(first[0]), "--saved-at", "2020-03-04T12:00", name="a.html")
    home.load(page(*first), "--saved-at", "2020-03-04T12:00", name="a.html")
    home.load(
        page(*later, ("cy", "1 day ago", "Thanks."), ("cy", "1 day ago", "Thanks.")),
        "--saved-at",
        "2020-06-20",
        name="a.html",
    )
    assert home.rows("select body, posted_at from raw.posts order by posted_at") == [
        (first[0][2], datetime(2020, 3, 4, 10)),
        (first[1][2], datetime(2020, 3, 4, 11)),
        *[("Thanks.", datetime(2020, 6, 19))] * 2,
    ]


def test_anchors_that_start_again_on_each_page_are_different_posts(home):
    def numbered(number, *texts):
        boxes = page(
            *((f"n{place}x", f"2020-03-0{number} 10:0{place}", text) for place, text in enumerate(texts)), number=number
        )
        return home.write(
            f"{number}.html", boxes.replace('"post">', '"post" id="m1">', 1).replace('"post">', '"post" id="m2">', 1)
        )

    home.run(
        "import", numbered(1, "Why the cramps?", "Low salt."), numbered(2, "Or statins.", "Ask first."), "--source", "f"
    )
    assert home.rows("select count(*), count(distinct thread_id) from raw.posts") == [(4, 1)]


@pytest.mark.parametrize(
    ("declared", "actual"), [("gb2312", "gb18030"), ("gb2312", "utf-8"), ("", "gb18030"), ("", "utf-16")]
)
def test_a_page_gives_the_same_text_however_it_was_saved(home, declared, actual):
    texts = ["我晚上腿抽筋，是不是缺钙？应该做什么检查？", "建议先查一下电解质，平时注意保暖。"]
    html = page(*zip(["甲乙", "丙丁"], ["2020年3月4日"] * 2, texts, strict=True), head=f'<meta charset="{declared}">')
    home.run("import", home.write("a.html", html, actual), "--source", "f")
    assert home.column("select body from raw.posts order by position") == texts


def test_a_linked_members_name_is_pseudonymised_even_if_they_never_posted(home):
    home.load(
        page(
            ("ann", "2020-03-04", 'I agree with <a href="/u/7">Rosa Quill</a> on this.'),
            ("bo", "2020-03-05", "So do I."),
        ),
        name="a.html",
    )
    assert home.column("select count(*) from raw.posts where body similar to 'I agree with u_\\w+ on this.'") == [1]


def test_a_page_without_posts_is_reported_and_the_others_land(home, capsys):
    forum = Forum(100)
    files = [
        home.write("board.html", forum.phpbb("/viewforum.php?f=2")),
        home.write("t.html", forum.phpbb("/viewtopic.php?t=1")),
    ]
    assert home.run("import", *files, "--source", "f") == 1
    assert "board.html: no posts (it lists threads" in capsys.readouterr().out
    assert home.column("select count(*) from raw.posts") == [20]


def test_discourse_replies_find_their_parents_by_number_across_files(home, capsys):
    forum = Forum(40)
    rest = "/t/1/posts.json?" + "&".join(f"post_ids[]={number}" for number in range(21, 41))
    home.load(forum.discourse("/t/1.json"), name="topic.json")
    assert "20 more posts of the topic are not in the file" in capsys.readouterr().out
    home.load(forum.discourse(rest), name="rest.json")
    assert home.rows(MARKS) == sorted(forum.parents().items())


def test_a_reddit_tree_keeps_its_links_its_removed_comments_and_its_quotations(home, capsys):
    reply = comment("c", "t1_a", body="&gt; Because.\n\n&gt;140 is high")
    removed = comment("a", "t3_a", body="[removed]", author="[deleted]", replies=listing(reply))
    home.load(
        json.dumps([listing(submission("a")), listing(removed, {"kind": "more", "data": {"count": 3}})]),
        name="tree.json",
    )
    assert "3 more comments are not in the file" in capsys.readouterr().out
    assert home.rows(
        "select post_id, thread_id, parent_id, title, body, quoted_text from raw.posts order by position"
    ) == [
        ("t3_a", "t3_a", None, "Q & A", "Why?", None),
        ("t1_a", "t3_a", "t3_a", None, "[removed]", None),
        ("t1_c", "t3_a", "t1_a", None, ">140 is high", "Because."),
    ]


def long_window(data):
    packer = saved.zstd.ZstdCompressor(options={saved.zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


@pytest.mark.parametrize(
    ("name", "pack"), [("RC.zst", long_window), ("RC.ndjson.gz", gzip.compress), ("RC_2020-03", bytes)]
)
def test_a_dump_is_streamed_in_parts_and_filtered(home, monkeypatch, name, pack):
    monkeypatch.setattr(saved, "RECORDS_PER_PART", 4)
    lines = [
        json.dumps(comment(f"c{number}", "t3_a", subreddit=["Diabetes", "cats"][number % 2])) for number in range(20)
    ]
    (path := home.files / name).write_bytes(
        pack("\n".join([*lines, '{"subreddit": "diabetes", "author": "ann_1", "bo']).encode())
    )
    assert home.run("import", path, "--source", "reddit", "--subreddit", "diabetes") == 0
    assert home.rows("select count(*), count(distinct batch), min(board) from raw.posts") == [(10, 3, "Diabetes")]
    assert home.rows("select row_number, cells like '%ann_1%' from raw.rejected_rows") == [(21, False)]


def test_a_cut_off_dump_and_an_oversized_page_are_refused_clearly(home, capsys):
    lines = "\n".join(json.dumps(comment(f"c{number}", "t3_a")) for number in range(5000))
    (home.files / "cut.zst").write_bytes(long_window(lines.encode())[:-20])
    (home.files / "big.html.gz").write_bytes(gzip.compress(b" " * 17 * 2**20))
    for name, message in (("cut.zst", "cannot be read to its end"), ("big.html.gz", "at most 16 MiB")):
        assert home.run("import", home.files / name, "--source", "f") == 1
        assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("site", "message"),
    [
        ("{body: .a}", "give hosts or detect"),
        ("{hosts: a, body: 'div[['}", "is not a CSS selector"),
        ("{hosts: a, encoding: klingon}", "klingon is not an encoding"),
        ("{hosts: a, author: .a}", "give body too"),
    ],
)
def test_a_faulty_site_is_named(home, capsys, site, message):
    home.configure(f"sites:\n  mine: {site}")
    assert home.load("body\nWhy?\n") == 1
    assert message in capsys.readouterr().err


def test_threads_whose_pages_state_one_address_stay_apart(home):
    for name, text in (("a", "Why do I get cramps at night?"), ("b", "Is a cough usual on ramipril?")):
        html = page((name * 3, "2020-03-04 10:00", text), ("cy", "2020-03-05 10:00", f"I wonder too, {name}."))
        home.load(html.replace("/talk/7?page=1", "/forum"), name=f"{name}.html")
    assert home.rows("select count(*), count(distinct thread_id) from raw.posts") == [(4, 2)]


def test_a_cut_off_page_replaces_no_post(home, capsys):
    html = "<body>" + page(("ann", "2020-03-04", "Why the cramps?"), ("bo", "2020-03-05", "Try stretching at night."))
    home.load(html, name="a.html")
    assert home.load(html[:-25], name="a.html") == 1
    assert "cut off" in capsys.readouterr().err


def test_a_parent_that_arrives_later_is_found(home):
    forum = Forum(40)
    home.load(forum.discourse("/t/1/posts.json?" + "&".join(f"post_ids[]={n}" for n in range(21, 41))), name="b.json")
    home.load(forum.discourse("/t/1.json"), name="a.json")
    assert home.rows(MARKS) == sorted(forum.parents().items())


def test_pushshifts_numeric_parent_is_the_id_in_base_36(home):
    home.load(
        json.dumps({"data": [comment("b", int("haf7mc4", 36)), comment("c", 10), comment("d", None)]}), name="a.json"
    )
    assert home.column("select parent_id from raw.posts order by post_id") == ["t1_haf7mc4", "t3_a", "t3_a"]


def test_a_second_copy_of_a_page_in_one_import_adds_nothing(home):
    html = page(("ann", "2020-03-04", "Why the cramps?"), ("bo", "2020-03-05", "Try stretching."), number=2)
    assert home.run("import", home.write("a.html", html), home.write("b.html", html), "--source", "f") == 0
    assert home.column("select count(*) from raw.posts") == [2]


def test_a_name_beside_a_time_is_masked_and_a_month_is_not(home):
    home.configure("sites:\n  mine: {detect: entry, post: .entry, body: p, author: b, time: span}")
    box = '<div class="entry"><span title="2020-06-04 10:00">{}</span><b>{}</b><p>Why the cramps?</p></div>'
    home.load(box.format("Posted by rosa_quill", "rosa_quill") + box.format("June 4, 2020", "tom_ash"), name="a.html")
    named, dated = home.column("select posted_at_text from raw.posts order by position")
    assert named.startswith("Posted by u_")
    assert dated == "June 4, 2020"
