"""The Scrapy project that feeds forum posts into needscope."""
