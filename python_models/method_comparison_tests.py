from typing import Any

from needscope.warehouse.comparing import weigh_differences


def model(dbt: Any, session: Any) -> Any:
    return weigh_differences(dbt.ref("int_compared_folds"))
