"""Scrapy's defaults favour speed and debugging. These favour the site and the patients."""

from importlib.metadata import version

BOT_NAME = "needscope"
USER_AGENT = f"needscope/{version('needscope')} (health-forum research)"
ITEM_PIPELINES = {"needscope_crawler.pipelines.IntakePipeline": 100}

ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 16 * 1024 * 1024
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# At DEBUG, Scrapy logs every item, and so every post's text.
LOG_LEVEL = "INFO"
