-- One row per figure about a task's models. Accuracy exists only where the user has given labels.
with classifiers as (
    select * from {{ ref('int_trained_tasks') }}
),

measured as (
    {{ held_out_metrics(ref('int_held_out_predictions'), ['task', 'model']) }}
),

claims as (
    select
        task,
        model,
        labels,
        unnest(claims, recursive := true),
        count(*) over (partition by task, model) as post_count
    from {{ ref('int_held_out_predictions') }}
    where claims is not null
),

bins as (
    select
        task,
        model,
        post_count,
        count(*) as claim_count,
        abs(sum(probability - list_contains(labels, label)::integer)) as gap
    from claims
    group by task, model, post_count, least(floor(probability * 10), 9)
),

calibration as (
    select
        task,
        model,
        'calibration_error' as metric,
        sum(gap) / sum(claim_count) as value,
        post_count
    from bins
    group by task, model, post_count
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
        if(is_chosen, 'blend_weight', 'blend_share') as metric,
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
    select
        *,
        'held-out user labels' as basis
    from calibration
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
