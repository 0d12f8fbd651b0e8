-- One row per (labelled post, task, model): the user's labels beside a prediction that never saw them.
with user_labels as (
    select * from {{ ref('int_user_labels') }}
    where is_own
),

cross_validated as (
    select
        task,
        unnest(held_out, recursive := true)
    from {{ ref('int_trained_tasks') }}
),

-- The lexicon learns from no label, so every one is held out from it.
from_lexicon as (
    select
        user_labels.task,
        user_labels.source,
        user_labels.post_id,
        'final' as model,
        coalesce(list(found.disease) filter (found.disease is not null), []) as predicted
    from user_labels
    left join {{ ref('int_lexicon_diseases') }} as found using (source, post_id)
    where user_labels.task = 'disease'
    group by all
),

predictions as (
    select * from cross_validated
    union all by name
    select * from from_lexicon
)

select
    predictions.*,
    user_labels.labels
from predictions
inner join user_labels using (source, post_id, task)
