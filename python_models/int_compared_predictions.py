from typing import Any

from needscope.warehouse.steps import compare_methods


def model(dbt: Any, session: Any) -> Any:
    task = dbt.config.meta_get("task")
    encoder = dbt.config.meta_get("encoder")
    return compare_methods(
        task,
        encoder,
        exchanges=dbt.ref("int_exchange_inputs"),
        examples=dbt.ref("response_examples"),
        vocabulary=dbt.ref("int_vocabulary"),
        options=dbt.source("settings", "options"),
    )
