-- One row per post.
select
    source,
    post_id,
    thread_id,
    parent_id,
    author_key,
    author_role,
    posted_at,
    board,
    title,
    text,
    language,
    is_opener,
    position_in_thread,
    is_duplicate,
    if(is_duplicate, original_post_id, null) as duplicate_of,
    is_removed,
    is_empty,
    notices.kind as notice_kind,
    url,
    attributes
from {{ ref('int_posts_cleaned') }}
left join {{ ref('int_notices') }} as notices using (source, post_id)
