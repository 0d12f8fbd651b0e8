"""Scrapy's defaults favour speed and debugging. These favour the site and the patients."""

import os
from importlib.metadata import version
from pathlib import Path

from needscope.forums.page import MAX_PAGE_BYTES
from needscope.workspace import DBT_PROJECT

# `scrapy crawl` runs in crawler/, and `dbt build` in the folder above. Both mean the same workspace.
if Path.cwd().is_relative_to(DBT_PROJECT / "crawler") and not os.environ.get("NEEDSCOPE_HOME"):
    os.environ["NEEDSCOPE_HOME"] = str(DBT_PROJECT / "workspace")

BOT_NAME = "needscope"
USER_AGENT = f"needscope/{version('needscope')} (health-forum research)"
SPIDER_MODULES = ["needscope_crawler.spider"]
ITEM_PIPELINES = {"needscope_crawler.pipelines.IntakePipeline": 100}
DOWNLOADER_MIDDLEWARES = {
    # It stands in for Scrapy's robots.txt and offsite middlewares, and sees a refusal before the retries do.
    "needscope_crawler.politeness.Politeness": 570,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
}

AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
CONCURRENT_REQUESTS = 1
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/json;q=0.9,*/*;q=0.5"}
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_VERIFY_CERTIFICATES = True
REDIRECT_MAX_TIMES = 10
RETRY_TIMES = 5
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False
# At DEBUG, Scrapy logs every item.
LOG_LEVEL = "INFO"
