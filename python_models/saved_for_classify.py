from typing import Any

from needscope.warehouse.steps import save_for_classify


def model(dbt: Any, session: Any) -> Any:
    return save_for_classify(
        trained=dbt.ref("trained_classifiers"),
        options=dbt.source("settings", "options"),
        batches=dbt.source("raw", "batches"),
        vocabulary=dbt.ref("int_vocabulary"),
        diseases=dbt.ref("stg_diseases"),
        boilerplate=dbt.ref("int_boilerplate"),
    )
