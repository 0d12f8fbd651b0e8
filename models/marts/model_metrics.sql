-- One row per figure about a task's models. Accuracy exists only where the user has given labels.
with classifiers as (
    select * from {{ ref('int_trained_tasks') }}
),

measured as (
    {{ held_out_metrics(ref('int_held_out_predictions'), ['task', 'model']) }}
),

shares as (
    select
        task,
        is_chosen,
        unnest(shares, recursive := true)
    from classifiers
),

described as (
    select
        task,
        'final' as model,
        metric,
        value,
        'training' as basis
    from classifiers
    unpivot (value for metric in (training_posts, user_labels, gcn_epochs))
    union all
    select
        task,
        member as model,
        'blend_share' as metric,
        share as value,
        if(is_chosen, 'chosen by user labels', 'fixed') as basis
    from shares
),

figures as (
    select
        *,
        'held-out user labels' as basis
    from measured
    where label is null or model = 'final'
    union all by name
    select * from described
)

select
    task,
    model,
    label,
    metric,
    value::double as value,
    post_count,
    basis
from figures
order by task asc, model = 'final' desc, model asc, label asc nulls first, metric asc
