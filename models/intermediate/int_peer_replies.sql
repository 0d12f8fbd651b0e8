-- One row per reply that counts as an answer: another member wrote it, and it is there to be read.
{{ config(materialized='view') }}

select posts.*
from {{ ref('posts') }} as posts
inner join {{ ref('int_reply_links') }} as links using (source, post_id)
left join {{ ref('posts') }} as openers
    on posts.source = openers.source and posts.thread_id = openers.thread_id and openers.is_opener
where
    not posts.is_opener
    and not links.is_blank
    and not posts.is_duplicate
    and posts.notice_kind is null
    and not coalesce(posts.author_key = openers.author_key, false)
