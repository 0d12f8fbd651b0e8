-- One row per opening post that asks something, and what became of it.
with posts as (
    select * from {{ ref('posts') }}
),

sources as (
    select
        source,
        bool_or(not is_opener) as has_replies,
        bool_or(not is_opener and author_key is not null) as names_repliers,
        max(posted_at) as last_post_at
    from posts
    group by source
)

select
    threads.source,
    threads.thread_id,
    threads.post_id,
    threads.disease_group,
    threads.disease,
    threads.need,
    threads.is_decision,
    case
        when not sources.has_replies then 'no_replies_collected'
        when threads.answer_count = 0 then 'unanswered'
        when threads.influence_count > 0 then 'influenced'
        when threads.has_asker_returned then 'not_influenced'
        when posts.author_key is null or not sources.names_repliers then 'answered_return_unknown'
        else 'asker_never_returned'
    end as outcome,
    threads.is_need_by_user and threads.is_influence_by_user as is_by_user_labels,
    threads.answer_count,
    threads.triple_count,
    threads.influence_count,
    posts.posted_at,
    threads.first_reply_at,
    if(threads.first_reply_at >= posts.posted_at, epoch(threads.first_reply_at - posts.posted_at) / 60, null)
        as minutes_to_first_reply,
    epoch(sources.last_post_at - posts.posted_at) / 3600 as hours_observed,
    posts.duplicate_of,
    posts.url
from {{ ref('int_threads') }} as threads
inner join posts using (source, post_id)
inner join sources using (source)
where threads.need != 'none'
