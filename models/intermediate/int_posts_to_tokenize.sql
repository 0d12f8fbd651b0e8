-- One row per post, keyed by everything that its tokens depend on.
{{ config(materialized='view') }}

with vocabulary as (
    select md5(string_agg(concat_ws(':', kind, term, value), '|' order by kind, term, value)) as fingerprint
    from {{ ref('int_vocabulary') }}
)

select
    md5((posts.source, posts.post_id, posts.text, posts.language, posts.board, vocabulary.fingerprint)::varchar)
        as input_key,
    posts.source,
    posts.post_id,
    posts.text,
    posts.language,
    posts.board
from {{ ref('int_posts_cleaned') }} as posts
cross join vocabulary
