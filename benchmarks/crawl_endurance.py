"""Crawls a loopback forum through faults, two kills and a build, and then again after 1% of its threads changed."""

import subprocess
import sys
import time
from pathlib import Path

import duckdb

from benchmarks.commands import empty_workspace, run
from benchmarks.loopback import Server
from benchmarks.made_up_forum import MARKS, START_PATHS, Forum
from needscope.workspace import DBT_PROJECT, Workspace

FAULT_RATE = 0.02


def start(*command: str) -> subprocess.Popen[bytes]:
    program = Path(sys.executable).with_name(command[0])
    return subprocess.Popen(
        [program, *command[1:]], cwd=DBT_PROJECT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def compare(workspace: Workspace, forum: Forum) -> str:
    run("needscope", "sql", "select 1")  # It loads what had to wait for the build.
    with duckdb.connect(workspace.warehouse, read_only=True) as connection:
        rows = connection.execute(MARKS).fetchall()
    expected, found = forum.parents(), dict(rows)
    wrong = sum(found[mark] != parent for mark, parent in expected.items() if mark in found)
    missing, repeated = len(expected.keys() - found.keys()), len(rows) - len(found)
    return f"{len(rows):,} posts: {missing} missing, {repeated} repeated, {wrong} with a wrong parent"


def measure(skin: str, size: int) -> None:
    forum = Forum(size)
    with empty_workspace() as workspace, Server(getattr(forum, skin), FAULT_RATE) as server:
        crawl = ("needscope", "crawl", server.url + START_PATHS[skin], "--source", "forum")
        began = time.perf_counter()
        builds: list[subprocess.Popen[bytes]] = []
        for share in (0.25, 0.6):
            process = start(*crawl)
            while len(server.requests) < share * len(forum.threads) and process.poll() is None:
                time.sleep(0.05)
            process.kill()
            process.wait()
            if not builds or builds[-1].poll() is not None:
                builds.append(start("dbt", "build"))
        run(*crawl)
        seconds, requests, faults = time.perf_counter() - began, len(server.requests), len(server.faults)
        statuses = [build.wait() for build in builds]
        print(f"{skin}: {requests:,} requests, {faults} faults, {seconds:.0f} s, builds exited {statuses}")
        print(f"  {compare(workspace, forum)}")

        needed = len(set(server.paths))
        for thread in forum.random.sample(sorted(forum.threads), len(forum.threads) // 100):
            forum.reply(thread)
        server.requests.clear()
        run(*crawl)
        again = len(server.requests)
        print(f"  again: {again} requests, {again / needed:.1%} of the {needed:,} pages; {compare(workspace, forum)}")


if __name__ == "__main__":
    for name in sys.argv[2:] or START_PATHS:
        measure(name, int(sys.argv[1]) if sys.argv[1:] else 50_000)
