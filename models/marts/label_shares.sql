-- One row per (source, task, label): its part of the distinct posts with text that the task has decided.
with posts as (
    select * from {{ ref('posts') }}
),

tasks as (
    select * from {{ ref('int_task_posts') }}
    where task = 'disease' or task in (select trained.task from {{ ref('int_trained_tasks') }} as trained)
),

covered as (
    select
        posts.source,
        posts.post_id,
        tasks.task,
        posts.is_duplicate,
        posts.is_empty,
        not posts.is_duplicate and not posts.is_empty as is_counted,
        user_labels.task is not null as by_user
    from posts
    inner join tasks using (source, post_id)
    left join {{ ref('int_user_labels') }} as user_labels using (source, post_id, task)
),

totals as (
    select
        source,
        task,
        count(*) filter (is_counted) as denominator,
        count(*) filter (is_duplicate) as duplicate_count,
        count(*) filter (is_empty) as no_text_count,
        bool_and(by_user) filter (is_counted) as by_user
    from covered
    group by source, task
),

counts as (
    select
        covered.source,
        covered.task,
        labels.label,
        count(*) as post_count
    from covered
    inner join {{ ref('post_labels') }} as labels using (source, post_id, task)
    where covered.is_counted
    group by all
)

select
    counts.source,
    counts.task,
    counts.label,
    {{ share_measures('counts.post_count', 'totals.denominator', 'totals.by_user') }},
    totals.duplicate_count,
    totals.no_text_count
from counts
inner join totals using (source, task)
order by counts.source asc, counts.task asc, counts.post_count desc, counts.label asc
