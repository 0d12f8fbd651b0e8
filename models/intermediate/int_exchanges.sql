-- One row per reply that can be read beside its parent. `initial_post_id` is set on the third post of a triple.
with links as (
    select * from {{ ref('int_reply_links') }}
    where not is_blank or is_opener
)

select
    links.source,
    links.thread_id,
    links.post_id,
    links.parent_id,
    triples.initial_post_id
from links
inner join links as parents on links.source = parents.source and links.parent_id = parents.post_id
left join {{ ref('thread_triples') }} as triples
    on links.source = triples.source and links.post_id = triples.response_post_id
where links.thread_id = parents.thread_id and links.post_id != parents.post_id
