from typing import Any

from needscope.warehouse.steps import not_yet_in, score


def model(dbt: Any, session: Any) -> Any:
    posts = not_yet_in(dbt, session, dbt.ref("int_posts_to_score"))
    return score(posts, dbt.source("settings", "options"))
