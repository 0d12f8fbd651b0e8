from typing import Any

from needscope.warehouse.steps import train_influence


def model(dbt: Any, session: Any) -> Any:
    return train_influence(
        exchanges=dbt.ref("int_exchange_inputs"),
        examples=dbt.ref("response_examples"),
        vocabulary=dbt.ref("int_vocabulary"),
        options=dbt.source("settings", "options"),
    )
