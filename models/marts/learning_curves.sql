-- One row per (task, part of the training labels): how well one SVM does on held-out posts with only that part.
with points as (
    select
        task,
        unnest(curve, max_depth := 2)
    from {{ ref('trained_classifiers') }}
),

predictions as (
    select
        points.*,
        user_labels.labels,
        null::double as probability
    from points
    inner join {{ ref('int_user_labels') }} as user_labels using (source, post_id, task)
),

sizes as (
    select
        task,
        part,
        round(avg(training_labels))::bigint as training_labels
    from points
    group by task, part
),

figures as (
    {{ held_out_metrics('predictions', ['task', 'part']) }}
)

select
    task,
    part,
    sizes.training_labels,
    max(figures.value) filter (figures.metric = 'accuracy') as accuracy,
    max(figures.value) filter (figures.metric = 'macro_f1') as macro_f1
from figures
inner join sizes using (task, part)
group by task, part, sizes.training_labels
order by task, part
