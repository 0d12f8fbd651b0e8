-- One row per (task, post that it applies to).
{{ config(materialized='view') }}

with tasks as (
    select * from {{ source('settings', 'task_settings') }}
)

select
    posts.source,
    posts.post_id,
    tasks.task
from {{ ref('int_posts_cleaned') }} as posts
inner join tasks on {{ task_covers('tasks.applies_to', 'posts.is_opener') }}
union all
select
    exchanges.source,
    exchanges.post_id,
    tasks.task
from {{ ref('int_exchanges') }} as exchanges
inner join tasks
    on tasks.applies_to = 'exchanges' or (tasks.applies_to = 'triples' and exchanges.initial_post_id is not null)
