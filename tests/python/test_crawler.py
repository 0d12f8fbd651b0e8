"""Crawls of forums on loopback, through the commands that users type."""

import gzip
import os
import ssl
import subprocess
import time
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import duckdb
import pytest
from conftest import BIN
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from benchmarks.loopback import Reply, Server
from benchmarks.made_up_forum import MARKS, START_PATHS, Forum
from needscope.workspace import DBT_PROJECT


def start(home, *arguments, program="needscope", cwd=None):
    environment = os.environ | {"NEEDSCOPE_HOME": str(home.root)}
    return subprocess.Popen(
        [BIN / program, *arguments],
        env=environment,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process, succeeds=True):
    output = process.communicate(timeout=120)[0]
    assert (process.returncode == 0) == succeeds, output
    assert "Traceback" not in output, output
    return output


def crawl(home, url, *options, succeeds=True):
    return finish(start(home, "crawl", url, "--source", "forum", *options), succeeds)


def with_pages(forum, pages):
    """The unknown engine, except for the given paths. A list of replies is served in turn, and then no more."""

    def answer(path):
        reply = pages.get(path)
        return (reply.pop(0) if isinstance(reply, list) and reply else reply) or forum.unknown_engine(path)

    return answer


def assert_complete(home, forum):
    assert home.rows(MARKS) == sorted(forum.parents().items())


@pytest.mark.parametrize("skin", START_PATHS)
def test_a_board_lands_whole_and_a_second_crawl_fetches_only_what_changed(home, skin):
    forum = Forum(1000)
    with Server(getattr(forum, skin)) as server:
        assert "1,000 new" in crawl(home, server.url + START_PATHS[skin])
        assert_complete(home, forum)
        assert home.rows("select distinct board from raw.posts") == [("Heart",)]
        forum.reply(3)
        forum.reply(max(forum.threads) + 1)
        server.requests.clear()
        assert "threads: 2 read" in crawl(home, server.url + START_PATHS[skin])
    assert_complete(home, forum)
    assert len(server.requests) <= 8
    assert {request.agent.split("/")[0] for request in server.requests} == {"needscope"}


def test_a_board_in_order_of_id_is_walked_to_its_end_for_changes(home):
    forum = Forum(900)
    forum._board = lambda page: (sorted(forum.threads)[page * 20 - 20 : page * 20], len(forum.threads) > page * 20)
    with Server(forum.phpbb) as server:
        crawl(home, server.url + START_PATHS["phpbb"])
        forum.reply(max(forum.threads))
        assert "threads: 1 read" in crawl(home, server.url + START_PATHS["phpbb"])
    assert_complete(home, forum)


def test_a_killed_crawl_goes_on_through_faults_while_the_warehouse_is_held(home):
    forum = Forum(1500)
    home.load("body\nAn imported post zq0\n", source="other")
    with Server(forum.phpbb, fault_rate=0.03) as server, duckdb.connect(home.root / "warehouse.duckdb"):
        url = server.url + START_PATHS["phpbb"]
        process = start(home, "crawl", url, "--source", "forum", "--delay", "0.06")
        while len(list(home.root.glob("landing/0*"))) < 3:
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
        process.communicate()
        seen = len(server.requests)
        output = crawl(home, url)
    assert "going on" in output
    assert "safe in landing/" in output
    assert server.faults
    assert START_PATHS["phpbb"] not in server.paths[seen:]
    assert home.run("sql", "select 1") == 0
    assert home.rows(MARKS) == [(0, None), *sorted(forum.parents().items())]


@pytest.mark.parametrize("skin", START_PATHS)
def test_a_crawl_stopped_in_the_middle_of_a_thread_still_finds_parents(home, skin):
    forum = Forum(70)
    with Server(getattr(forum, skin)) as server:
        url = server.url + START_PATHS[skin]
        assert "Run the same command" in crawl(home, url, "--max-pages", "4" if skin == "discourse" else "2")
        assert home.column("select count(*) < 70 from raw.posts") == [True]
        crawl(home, url)
    assert_complete(home, forum)


def test_a_threads_later_page_brings_that_whole_thread_and_no_other(home):
    forum = Forum(100)
    with Server(forum.phpbb) as server:
        crawl(home, server.url + "/viewtopic.php?t=1&start=40")
    assert home.rows("select thread_id, count(*) from raw.posts group by 1") == [("1", 70)]


def test_paging_stops_when_a_page_brings_nothing_new(home):
    forum = Forum(5)
    endless = lambda path: forum.unknown_engine("/talk/1") + f'<a href="?page={len(server.requests) + 1}">Next</a>'  # noqa: E731
    with Server(lambda path: endless(path) if path.startswith("/talk") else None) as server:
        crawl(home, server.url + "/talk/1")
    assert_complete(home, forum)
    assert len(server.requests) == 3


def test_deleting_a_batch_makes_the_next_crawl_fetch_its_posts_again(home):
    forum = Forum(100)
    home.load("body\nAn imported post zq0\n", source="other")
    with Server(forum.phpbb) as server:
        crawl(home, server.url + START_PATHS["phpbb"])
        for batch in sorted(home.root.glob("landing/0*"))[1:]:
            batch.rename(home.files / batch.name)
        assert "100 new" in crawl(home, server.url + START_PATHS["phpbb"])


def test_robots_rules_and_crawl_delay_are_obeyed(home):
    forum = Forum(12, longest=3)
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: needscope\nDisallow: /talk/2\nCrawl-delay: 0.7\n"
    with Server(with_pages(forum, {"/robots.txt": rules})) as server:
        output = crawl(home, server.url + "/heart")
    assert "/talk/2, because robots.txt forbids it" in output
    assert "/talk/2" not in server.paths
    assert "/talk/1" in server.paths
    assert all(later.time - earlier.time >= 0.7 for earlier, later in pairwise(server.requests))


def test_an_unreachable_robots_file_stops_the_crawl(home):
    with Server(with_pages(Forum(5), {"/robots.txt": Reply("", 503, {"Retry-After": "0"})})) as server:
        assert "robots.txt cannot be read, because it answers 503" in crawl(home, server.url + "/heart", succeeds=False)
    assert set(server.paths) == {"/robots.txt"}


def test_retry_after_pauses_the_crawl_and_a_long_one_ends_it(home):
    forum = Forum(5)
    pages = {"/heart": [Reply("", 429, {"Retry-After": "2"})], "/talk/1": [Reply("", 503, {"Retry-After": "7200"})]}
    with Server(with_pages(forum, pages)) as server:
        assert "left alone for 120 minutes" in crawl(home, server.url + "/heart", succeeds=False)
        assert server.paths == ["/robots.txt", "/heart", "/heart", "/talk/1"]
        assert server.requests[2].time - server.requests[1].time >= 2
        crawl(home, server.url + "/heart")
    assert_complete(home, forum)


def test_no_redirect_leads_off_the_site_or_to_a_login(home):
    forum = Forum(15, longest=3)
    with Server(lambda path: "elsewhere") as other:
        pages = {
            "/away": Reply("", 302, {"Location": other.url}),
            "/talk/1": f'<meta http-equiv="refresh" content="0; url={other.url}/x">',
            "/talk/2": Reply("", 302, {"Location": "/login?next=2"}),
            "/talk/3": Reply("", 403),
        }
        with Server(with_pages(forum, pages)) as server:
            assert "redirects to another site" in crawl(home, server.url + "/away", succeeds=False)
            output = crawl(home, server.url + "/heart")
    assert other.requests == []
    assert "/talk/2, because it asks for a login" in output
    assert not any("login" in path for path in server.paths)
    assert server.paths.count("/talk/3") == 1


def test_a_certificate_that_cannot_be_trusted_stops_the_crawl(home):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=127.0.0.1"),
        datetime.now(UTC),
    )
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1)).sign(
        key, hashes.SHA256()
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(home.write("site.pem", (certificate.public_bytes(pem) + secret).decode()))
    with Server(Forum(5).unknown_engine, tls=tls) as server:
        assert "certificate cannot be trusted" in crawl(home, server.url + "/heart", succeeds=False)
    assert server.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("<h1>About us</h1><p>We are a small charity. Nothing to see here.</p>", "no posts or threads were recognised"),
        ('<form><input name="user"><input type="password"></form>', "it asks for a login"),
        ('<div id="app"></div><script src="app.js"></script>', "loaded by JavaScript"),
        (Reply(b"x" * 17 * 2**20), "larger than the limit"),
        (Reply(gzip.compress(b"x" * 17 * 2**20), headers={"Content-Encoding": "gzip"}), "larger than the limit"),
        ("<div>" * 5000, "nested more than"),
    ],
    ids=["plain", "login", "script", "large", "packed", "deep"],
)
def test_a_crawl_that_finds_no_posts_fails_and_says_why(home, reply, cause):
    with Server({"/": reply}.get) as server:
        output = crawl(home, server.url, succeeds=False)
    assert "No posts were found" in output
    assert cause in output


def test_a_preview_prints_one_page_and_stores_nothing(home):
    forum = Forum(30)
    with Server(forum.phpbb) as server:
        output = finish(start(home, "crawl", server.url + "/viewtopic.php?t=1", "--preview"))
    assert server.paths == ["/robots.txt", "/viewtopic.php?t=1"]
    for expected in ("read as: phpbb", "posts: 20", "start=20", forum.threads[1][0].author, "zq20"):
        assert expected in output
    assert not home.root.exists()


def test_a_users_site_overrides_the_encoding_and_the_selectors(home):
    page = '<meta charset="iso-8859-1"><title>问</title><b class="n">小林</b><i class="x">胸口疼怎么办</i>'
    home.configure("sites:\n  mine: {hosts: 127.0.0.1, encoding: gb18030, body: .x, author: .n, post: body}")
    with Server({"/q": Reply(page.encode("gb18030"), headers={"Content-Type": "text/html"})}.get) as server:
        assert "read as mine" in crawl(home, server.url + "/q")
    assert home.rows("select body, author_key is not null from raw.posts") == [("胸口疼怎么办", True)]


def test_scrapy_crawl_lands_masked_posts_and_opens_no_console(home):
    forum = Forum(5)
    page = forum.unknown_engine("/talk/1").replace("zq1<", "Call me on 13812345678 zq1<")
    with Server({"/talk/1": page}.get) as server:
        options = ["-a", f"url={server.url}/talk/1", "-a", "source=forum", "-L", "DEBUG"]
        output = finish(start(home, "crawl", "forum", *options, program="scrapy", cwd=DBT_PROJECT / "crawler"))
    assert_complete(home, forum)
    assert home.column("select count(*) from raw.posts where body like '%[phone]%'") == [1]
    assert "listening" not in output.lower()
    for text in (output.encode(), *(path.read_bytes() for path in home.root.glob("crawls/*"))):
        assert b"13812345678" not in text
        assert b"member_" not in text


def test_deletions_edits_and_a_new_title_leave_each_post_stored_once(home):
    posts = [
        (f"name_{number}", f"2024-03-1{number} 10:00", f"This is what I found, number {number}.") for number in range(4)
    ]
    address = ["/topic/7-cramps"]

    def answer(path):
        if path == "/":
            link = f'<a href="{address[0]}">Cramps at night</a>'
            return f"<table><tr><td>{link}</td><td>{len(posts)}</td><td>{posts[-1][1]}</td></tr></table>"
        box = '<div id="post{}"><a href="/u/{name}">{name}</a> <i>{}</i><div class="text">{}</div></div>'
        boxes = (box.format(place, time, text, name=name) for place, (name, time, text) in enumerate(posts, 1))
        return f"<h1>Cramps</h1>{''.join(boxes)}" if path == address[0] else None

    with Server(answer) as server:
        crawl(home, server.url)
        before = dict(home.rows("select post_id, body from raw.posts"))
        posts[3] = (*posts[3][:2], "Never mind, it was the statin.")
        assert "1 edited" in crawl(home, server.url, "--full")
        del posts[0]
        address[0] = "/topic/7-night-cramps"
        posts.append(("name_9", "2024-03-19 10:00", "A new reply, at the end."))
        crawl(home, server.url)
    after = dict(home.rows("select post_id, body from raw.posts"))
    assert [after[post_id] for post_id in before].count(before["/topic/7-cramps"]) == 1
    assert sorted(after.values()) == sorted(
        {*list(before.values()), *(text for _, _, text in posts)} - {"This is what I found, number 3."}
    )
    assert home.column("select distinct thread_id from raw.posts") == ["/topic/7-cramps"]


def test_a_later_page_behind_a_login_is_reported_and_tried_again(home):
    forum, wall = Forum(70), ['<form><input name="user"><input type="password"></form>']
    with Server(with_pages(forum, {"/talk/1?page=2": wall})) as server:
        assert "page=2, because it asks for a login" in crawl(home, server.url + "/heart")
        crawl(home, server.url + "/heart")
    assert_complete(home, forum)
