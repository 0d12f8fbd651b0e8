from typing import Any

from needscope.warehouse.steps import embed, not_yet_in


def model(dbt: Any, session: Any) -> Any:
    posts = not_yet_in(dbt, session, dbt.ref("int_posts_to_embed"))
    return embed(posts, dbt.source("settings", "options"))
