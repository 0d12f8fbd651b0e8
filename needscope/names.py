"""How names that users type are compared."""

import re
import unicodedata


def identifier(name: str) -> str:
    """The form in which tasks, built-in labels and headers are compared: `Post ID` is `post_id`."""
    return re.sub(r"[\s\-_]+", "_", unicodedata.normalize("NFKC", name).strip().rstrip(".。").casefold())
