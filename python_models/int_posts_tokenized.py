from typing import Any

from needscope.warehouse.steps import not_yet_in, tokenize


def model(dbt: Any, session: Any) -> Any:
    posts = not_yet_in(dbt, session, dbt.ref("int_posts_to_tokenize"))
    return tokenize(posts, dbt.ref("int_vocabulary"))
