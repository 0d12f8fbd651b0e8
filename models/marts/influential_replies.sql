-- One row per reply that influenced its asker, those that the most members may have read first.
with posts as (
    select * from {{ ref('posts') }}
),

replies as (
    select
        source,
        thread_id,
        reply_post_id as post_id,
        probability,
        origin,
        evidence,
        is_decision,
        is_inferred
    from {{ ref('influences') }}
    where is_influence and is_peer_reply
    qualify row_number() over (partition by source, reply_post_id order by probability desc, response_post_id asc) = 1
),

-- Counting each member at their last post makes the count of later members a running sum.
visits as (
    select
        *,
        notice_kind is null
        and author_key is not null
        and position_in_thread = max(position_in_thread) over (partition by source, thread_id, author_key)
            as is_last_visit
    from posts
    semi join replies using (source, thread_id)
),

audiences as (
    select
        *,
        -- Less the reply's own author. The asker has read it whatever the times say.
        greatest(
            count(*) filter (is_last_visit) over (partition by source, thread_id order by position_in_thread desc)
            - (author_key is not null)::integer,
            1
        ) as reach
    from visits
)

select
    replies.source,
    replies.thread_id,
    replies.post_id as reply_post_id,
    audiences.reach,
    row_number() over (
        partition by replies.source order by audiences.reach desc, replies.probability desc, replies.post_id asc
    ) as review_rank,
    replies.probability,
    replies.origin,
    -- An outline has M for a medicine, O for an operation and R for another therapy.
    regexp_matches(tokenized.outline, '[MOR]') as names_treatment,
    topics.disease_group,
    topics.need,
    replies.is_decision,
    replies.is_inferred,
    audiences.author_key,
    audiences.author_role,
    audiences.posted_at,
    audiences.text,
    replies.evidence,
    audiences.url
from replies
inner join audiences using (source, post_id)
inner join {{ ref('int_posts_tokenized') }} as tokenized using (source, post_id)
left join {{ ref('int_threads') }} as topics on replies.source = topics.source and replies.thread_id = topics.thread_id
order by replies.source, review_rank
