-- One row per post: its parent and its depth in its thread's tree.
with recursive links as (
    select * from {{ ref('int_reply_links') }}
),

-- An orphan is the top of a branch whose depth is unknown. What no top leads to is in or under a cycle.
reached as (
    select
        source,
        thread_id,
        post_id,
        if(is_opener, 0, null) as depth
    from links
    where is_opener or is_orphan
    union all
    select
        links.source,
        links.thread_id,
        links.post_id,
        reached.depth + 1 as depth
    from reached
    inner join links
        on reached.source = links.source and reached.thread_id = links.thread_id and reached.post_id = links.parent_id
)

select
    links.source,
    links.thread_id,
    links.post_id,
    links.parent_id,
    links.inferred_from is not null as is_parent_inferred,
    links.inferred_from,
    reached.depth,
    links.is_orphan,
    reached.post_id is null as is_in_cycle,
    links.is_reply_to_self,
    links.is_blank,
    links.author_key is null as is_author_unknown
from links
left join reached using (source, post_id)
