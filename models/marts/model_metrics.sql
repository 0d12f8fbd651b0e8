-- One row per figure about a task's models. Accuracy exists only where the user has given labels.
with predictions as (
    select * from {{ ref('int_held_out_predictions') }}
),

classifiers as (
    select * from {{ ref('trained_classifiers') }}
),

overall as (
    select
        task,
        model,
        avg((list_sort(predicted) = labels)::integer) as accuracy,
        count(*) as post_count
    from predictions
    group by task, model
),

outcomes as (
    select
        task,
        model,
        unnest(list_distinct(labels || predicted)) as label,
        list_contains(labels, label) as is_true,
        list_contains(predicted, label) as is_predicted
    from predictions
),

-- As in scikit-learn, a ratio over nothing is 0.
per_label as (
    select
        task,
        model,
        label,
        count(*) filter (is_true) as post_count,
        count(*) filter (is_true and is_predicted) / greatest(count(*) filter (is_predicted), 1) as precision,
        count(*) filter (is_true and is_predicted) / greatest(post_count, 1) as recall,
        2 * count(*) filter (is_true and is_predicted) / (post_count + count(*) filter (is_predicted)) as f1
    from outcomes
    group by task, model, label
),

summaries as (
    select
        overall.*,
        avg(per_label.precision) as macro_precision,
        avg(per_label.recall) as macro_recall,
        avg(per_label.f1) as macro_f1
    from overall
    left join per_label using (task, model)
    group by all
),

measured as (
    select * from summaries
    unpivot (value for metric in (accuracy, macro_precision, macro_recall, macro_f1))
    union all by name
    select * from per_label
    unpivot (value for metric in (precision, recall, f1))
    where model = 'final'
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
