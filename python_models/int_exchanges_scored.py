from typing import Any

from needscope.warehouse.steps import not_yet_in, score_exchanges


def model(dbt: Any, session: Any) -> Any:
    exchanges = not_yet_in(dbt, session, dbt.ref("int_exchanges_to_score"))
    return score_exchanges(exchanges, dbt.ref("int_vocabulary"))
