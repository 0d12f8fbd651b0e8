-- One row per (post, task, label). Diseases have rows only where the lexicon finds them.
with scores as (
    select
        source,
        post_id,
        unnest(scores, recursive := true)
    from {{ ref('int_posts_scored') }}
),

yes_or_no as (
    select
        source,
        post_id,
        'relevant' as task,
        relevance as probability
    from {{ ref('int_exchanges_scored') }}
    union all
    -- A bot or a notice is no peer, so it influences nobody.
    select
        scored.source,
        scored.post_id,
        'influence' as task,
        if(notices.post_id is null, scored.influence, 0) as probability
    from {{ ref('int_exchanges_scored') }} as scored
    inner join {{ ref('int_exchanges') }} as exchanges using (source, post_id)
    left join {{ ref('int_notices') }} as notices
        on exchanges.source = notices.source and exchanges.parent_id = notices.post_id
    where scored.influence is not null
)

select * from scores
union all
select
    source,
    post_id,
    task,
    unnest(['yes', 'no']) as label,
    unnest([yes_or_no.probability, round(1 - yes_or_no.probability, 6)]) as probability,
    unnest([yes_or_no.probability > 0.5, yes_or_no.probability <= 0.5]) as is_chosen
from yes_or_no
union all
select
    source,
    post_id,
    'disease' as task,
    disease as label,
    1.0 as probability,
    true as is_chosen
from {{ ref('int_lexicon_diseases') }}
