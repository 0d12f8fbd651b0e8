-- One row per (labelled post, task, model): the user's labels beside a prediction that never saw them.
with recursive user_labels as (
    select * from {{ ref('int_user_labels') }}
    where is_own
),

cross_validated as (
    select
        task,
        unnest(held_out, max_depth := 2)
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
),

judged as (
    select
        predictions.*,
        user_labels.labels
    from predictions
    inner join user_labels using (source, post_id, task)
),

-- Several levels together are judged as one task, such as `department > condition`, whose label joins theirs.
levels as (
    select
        judged.*,
        tasks.parent,
        array_to_string(judged.labels, '|') as label,
        array_to_string(list_sort(judged.predicted), '|') as prediction
    from judged
    inner join {{ source('settings', 'task_settings') }} as tasks using (task)
    where judged.model = 'final'
),

paths as (
    select
        source,
        post_id,
        fold,
        task as last_task,
        task,
        label,
        prediction
    from levels
    where parent is null
    union all
    select
        levels.source,
        levels.post_id,
        levels.fold,
        levels.task as last_task,
        paths.task || ' > ' || levels.task as task,
        paths.label || ' > ' || levels.label as label,
        paths.prediction || ' > ' || levels.prediction as prediction
    from paths
    inner join levels
        on paths.source = levels.source and paths.post_id = levels.post_id and paths.last_task = levels.parent
)

select * from judged
union all by name
select
    task,
    source,
    post_id,
    'final' as model,
    fold,
    [prediction] as predicted,
    [label] as labels
from paths
where task != last_task
