-- One row per (post, task, label). Diseases have rows only where the lexicon finds them.
with scores as (
    select
        source,
        post_id,
        unnest(scores, recursive := true)
    from {{ ref('int_posts_scored') }}
)

select * from scores
union all
select
    source,
    post_id,
    'disease' as task,
    disease as label,
    1.0 as probability
from {{ ref('int_lexicon_diseases') }}
