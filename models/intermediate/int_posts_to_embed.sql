-- One row per post that a frozen encoder reads: those of the tasks for which the user has given labels.
{{ config(materialized='view') }}

with wanted as (
    select * from {{ ref('int_task_posts') }}
    where
        task in (select user_labels.task from {{ ref('int_user_labels') }} as user_labels)
        and task not in ('disease', 'relevant', 'influence')
)

select
    md5((posts.source, posts.post_id, posts.text, options.encoder)::varchar) as input_key,
    posts.source,
    posts.post_id,
    posts.text
from {{ ref('int_classifier_inputs') }} as posts
semi join wanted using (source, post_id)
cross join {{ source('settings', 'options') }} as options
where options.encoder != '' and not options.fine_tune
