-- One row per (task, method) of the latest comparison: each figure's mean over the repetitions.
{{ config(enabled=var('compare', none) is not none, tags=['comparison']) }}

with figures as (
    {{ held_out_metrics(ref('int_compared_predictions'), ['task', 'paper', 'model', 'seed']) }}
)

select
    task,
    paper,
    model as method,
    {% for metric in [
        'accuracy', 'macro_precision', 'macro_recall', 'macro_f1', 'roc_auc', 'pr_auc', 'precision', 'recall', 'f1'
    ] -%}
        avg(value) filter (metric = '{{ metric }}') as {{ metric }},
    {% endfor -%}
    {% for metric in ['accuracy', 'roc_auc', 'pr_auc'] -%}
        stddev(value) filter (metric = '{{ metric }}') as {{ metric }}_sd,
    {% endfor -%}
    count(distinct seed) as repetitions,
    max(post_count) as post_count
from figures
where coalesce(label, 'yes') = 'yes'
group by task, paper, model
order by task asc, roc_auc desc, macro_f1 desc, method asc
