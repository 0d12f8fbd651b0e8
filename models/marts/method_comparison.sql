-- One row per (task, method) of the latest comparison: each figure's mean over the seeds.
{{ config(enabled=var('compare', none) is not none) }}

with predictions as (
    select
        compared.*,
        compared.model as method,
        user_labels.labels
    from {{ ref('int_compared_predictions') }} as compared
    inner join {{ ref('int_user_labels') }} as user_labels using (source, post_id, task)
),

figures as (
    {{ held_out_metrics('predictions', ['task', 'method', 'seed']) }}
)

select
    task,
    method,
    {% for metric in ['roc_auc', 'pr_auc', 'accuracy', 'precision', 'recall', 'f1'] -%}
        avg(value) filter (metric = '{{ metric }}') as {{ metric }},
    {% endfor -%}
    stddev(value) filter (metric = 'roc_auc') as roc_auc_sd,
    stddev(value) filter (metric = 'pr_auc') as pr_auc_sd,
    max(post_count) as post_count
from figures
where coalesce(label, 'yes') = 'yes'
group by task, method
order by task asc, roc_auc desc, method asc
