-- One row per post with text: all that a classifier may read, and whether the training sample holds it.
{{ config(materialized='view') }}

with posts as (
    select * from {{ ref('int_posts_cleaned') }}
    where not is_empty
),

-- Sources and languages take turns, so that a small one is not crowded out. Made-up ids and pseudonyms differ
-- between workspaces, so neither the draw nor the text depends on them.
turns as (
    select
        source,
        post_id,
        is_opener,
        md5((source, first_batch, position)::varchar) as lot,
        row_number() over (partition by source, language, is_opener order by lot) as turn
    from posts
    where
        not is_duplicate
        and first_batch <= (select cutoff.last_batch from {{ ref('int_learning_cutoff') }} as cutoff)
),

sample as (
    select * from turns
    qualify
        row_number() over (partition by is_opener order by turn, lot)
        <= (select options.sample_size from {{ source('settings', 'options') }} as options)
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
    posts.first_batch,
    posts.position,
    regexp_replace(posts.text, 'u_[0-9a-f]{16}', ' ', 'g') as text,
    tokenized.tokens,
    tokenized.outline,
    primary_diseases.disease_group as lexicon_group,
    md5(concat(tokenized.input_key, primary_diseases.disease_group)) as content_key,
    sample.post_id is not null as in_sample
from posts
inner join {{ ref('int_posts_tokenized') }} as tokenized using (source, post_id)
left join sample using (source, post_id)
left join primary_diseases using (source, post_id)
