-- One row per (post, task) that a user labelled, and whether the build could use the label.
{{ config(materialized='view') }}

select
    labels.source || '/' || labels.post_id as id,
    labels.task,
    bool_and(tasks.task is not null) as has_task,
    coalesce(bool_or(labels.text_key = posts.text_key), false) as has_same_text,
    not has_task or not has_same_text or bool_or(used.is_own is true) as fits_task
from {{ source('raw', 'labels') }} as labels
left join {{ source('raw', 'posts') }} as posts using (source, post_id)
left join {{ source('settings', 'task_settings') }} as tasks using (task)
left join {{ ref('int_user_labels') }} as used using (source, post_id, task)
group by labels.source, labels.post_id, labels.task
