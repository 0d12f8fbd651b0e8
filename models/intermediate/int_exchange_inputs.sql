-- One row per exchange: all that the influence model may read, the user's labels, and whether training takes it.
{{ config(materialized='view') }}

with posts as (
    select
        cleaned.source,
        cleaned.post_id,
        cleaned.first_batch,
        cleaned.position,
        cleaned.text,
        cleaned.language,
        cleaned.wording_hash,
        tokenized.tokens[:1000] as tokens,
        tokenized.input_key
    from {{ ref('int_posts_cleaned') }} as cleaned
    inner join {{ ref('int_posts_tokenized') }} as tokenized using (source, post_id)
),

labels as (
    select
        source,
        post_id,
        max(labels[1] = 'yes') filter (task = 'relevant') as is_relevant,
        max(labels[1] = 'yes') filter (task = 'influence') as is_influence
    from {{ ref('int_user_labels') }}
    where is_own and task in ('relevant', 'influence')
    group by source, post_id
)

select
    exchanges.source,
    exchanges.post_id,
    posts.first_batch,
    posts.position,
    concat(exchanges.source, '/', exchanges.thread_id) as thread_key,
    -- Threads that open with the same words stay on one side of a split. "Thanks" must not join threads so.
    coalesce(openers.wording_hash, if(parent_links.is_opener, parents.wording_hash, thread_key)) as wording_hash,
    md5(concat_ws('/', posts.input_key, parents.input_key, openers.input_key)) as content_key,
    openers.post_id is not null as is_triple,
    posts.text,
    posts.language,
    posts.tokens,
    left(parents.text, 20000) as parent_text,
    parents.tokens as parent_tokens,
    left(openers.text, 20000) as opener_text,
    openers.tokens as opener_tokens,
    labels.is_relevant,
    labels.is_influence,
    sample.post_id is not null as in_sample
from {{ ref('int_exchanges') }} as exchanges
inner join posts using (source, post_id)
left join labels using (source, post_id)
left join {{ ref('int_training_sample') }} as sample using (source, post_id)
inner join posts as parents on exchanges.source = parents.source and exchanges.parent_id = parents.post_id
inner join {{ ref('int_reply_links') }} as parent_links
    on exchanges.source = parent_links.source and exchanges.parent_id = parent_links.post_id
left join posts as openers on exchanges.source = openers.source and exchanges.initial_post_id = openers.post_id
