import os
import subprocess
import sys

from needscope.workspace import DBT_PROJECT

SPIDER = """
import scrapy

class Forum(scrapy.Spider):
    name = "forum"

    async def start(self):
        for number in range(600):
            yield {"post_id": number, "author": "ann_1", "body": f"post {number}, call 13812345678"}
"""


def test_a_spiders_items_land_through_intake_and_no_console_opens(home):
    result = subprocess.run(
        [sys.executable, "-m", "scrapy", "runspider", home.write("spider.py", SPIDER)],
        cwd=DBT_PROJECT / "crawler",
        env=os.environ | {"NEEDSCOPE_HOME": str(home.root)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert home.rows("select source, count(*), min(body) from raw.posts group by 1") == [
        ("forum", 600, "post 0, call [phone]")
    ]
    assert "13812345678" not in result.stderr
    assert "listening" not in result.stderr.lower()
