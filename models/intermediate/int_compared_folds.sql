-- One row per (task, method, seed, fold, figure) of the latest comparison.
{{ config(enabled=var('compare', none) is not none, tags=['comparison']) }}

with figures as (
    {{ held_out_metrics(ref('int_compared_predictions'), ['task', 'model', 'seed', 'fold']) }}
)

select
    task,
    model as method,
    seed,
    fold,
    metric,
    value
from figures
where metric in ('accuracy', 'macro_f1', 'roc_auc')
