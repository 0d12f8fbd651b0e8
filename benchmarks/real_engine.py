"""Crawls django-machina, an engine with no profile, on loopback, and compares the result with what was posted."""

import json
import socket
import subprocess
import sys
import time

import duckdb

from benchmarks.commands import empty_workspace, run
from needscope.workspace import DBT_PROJECT


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with empty_workspace() as workspace:
        workspace.settings_file.write_text("privacy: {keep_author_names: true}")
        command = [sys.executable, "-m", "benchmarks.machina_site", str(port), str(workspace.root)]
        with subprocess.Popen(command, cwd=DBT_PROJECT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as site:
            try:
                assert site.stdout
                posted = {tuple(post) for post in json.loads(site.stdout.readline())}
                time.sleep(2)
                for _ in range(2):
                    print(run("needscope", "crawl", f"http://127.0.0.1:{port}/forum/", "--source", "machina").output)
            finally:
                site.kill()
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            rows = connection.execute("select body, author_key, posted_at::varchar from raw.posts").fetchall()
    print(
        f"{len(posted):,} posted, {len(rows):,} stored, {len(posted & set(rows)):,} with the same text, author and time"
    )


if __name__ == "__main__":
    main()
