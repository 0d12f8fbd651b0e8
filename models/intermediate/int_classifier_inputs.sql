-- One row per post with text: all that a classifier may read, and whether the training sample holds it.
{{ config(materialized='view') }}

with posts as (
    select * from {{ ref('int_posts_cleaned') }}
    where not is_empty
),

primary_diseases as (
    select
        found.source,
        found.post_id,
        diseases.disease_group
    from {{ ref('int_lexicon_diseases') }} as found
    inner join {{ ref('stg_diseases') }} as diseases using (disease)
    where found.rank = 1
)

select
    posts.source,
    posts.post_id,
    concat(posts.source, '/', posts.thread_id) as thread_key,
    posts.wording_hash,
    posts.is_opener,
    posts.language,
    posts.first_batch,
    posts.position,
    -- Pseudonyms differ between workspaces, and a model must not.
    regexp_replace(posts.text, 'u_[0-9a-f]{16}', ' ', 'g') as text,
    tokenized.tokens,
    tokenized.outline,
    primary_diseases.disease_group as lexicon_group,
    md5(concat(tokenized.input_key, primary_diseases.disease_group)) as content_key,
    sample.post_id is not null as in_sample
from posts
inner join {{ ref('int_posts_tokenized') }} as tokenized using (source, post_id)
left join {{ ref('int_training_sample') }} as sample using (source, post_id)
left join primary_diseases using (source, post_id)
