-- One row per post: the parent that the source gave or else the inferred one, and whether that link can be followed.
with posts as (
    select
        cleaned.source,
        cleaned.thread_id,
        cleaned.post_id,
        cleaned.author_key,
        cleaned.is_opener,
        -- A bare link leaves no cleaned text, but it is a reply.
        cleaned.is_removed or (cleaned.text = '' and not cleaned.has_body) as is_blank,
        if(cleaned.is_opener, null, coalesce(cleaned.parent_id, inferred.parent_id)) as parent_id,
        if(cleaned.parent_id is null, inferred.basis, null) as inferred_from
    from {{ ref('int_posts_cleaned') }} as cleaned
    left join {{ ref('int_inferred_parents') }} as inferred using (source, post_id)
)

select
    posts.*,
    not posts.is_opener and parents.post_id is null as is_orphan,
    coalesce(posts.post_id = parents.post_id or posts.author_key = parents.author_key, false) as is_reply_to_self
from posts
left join posts as parents
    on posts.source = parents.source and posts.thread_id = parents.thread_id and posts.parent_id = parents.post_id
