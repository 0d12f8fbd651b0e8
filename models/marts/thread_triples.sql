-- One row per (opening post, another member's reply to it, the opener's answer to that reply): Definition 1.
with posts as (
    select * from {{ ref('int_reply_links') }}
),

openers as (
    select * from posts
    where is_opener
),

responses as (
    select
        posts.*,
        openers.post_id as initial_post_id
    from posts
    inner join openers using (source, thread_id, author_key)
    where not posts.is_opener and not posts.is_blank and not posts.is_reply_to_self
)

select
    responses.source,
    responses.thread_id,
    responses.initial_post_id,
    replies.post_id as reply_post_id,
    responses.post_id as response_post_id,
    coalesce(replies.inferred_from, responses.inferred_from) is not null as is_inferred
from responses
inner join posts as replies
    on
        responses.source = replies.source
        and responses.thread_id = replies.thread_id
        and responses.parent_id = replies.post_id
        and responses.initial_post_id = replies.parent_id
where not replies.is_blank
