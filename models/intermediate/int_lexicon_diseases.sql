-- One row per (opener, disease that it names and does not deny), or else per disease in its board's name.
with recursive diseases as (
    select * from {{ ref('stg_diseases') }}
),

openers as (
    select tokenized.*
    from {{ ref('int_posts_tokenized') }} as tokenized
    inner join {{ ref('int_posts_cleaned') }} as posts using (source, post_id)
    where posts.is_opener
),

broader_diseases as (
    select
        disease,
        disease as broader
    from diseases
    union
    select
        broader_diseases.disease,
        diseases.broader
    from broader_diseases
    inner join diseases on broader_diseases.broader = diseases.disease
    where diseases.broader is not null
),

mentions as (
    select
        source,
        post_id,
        unnest(mentions, recursive := true)
    from openers
),

affirmed as (
    select * from mentions
    where not is_denied
),

from_board as (
    select
        source,
        post_id,
        unnest(board_diseases) as disease,
        generate_subscripts(board_diseases, 1) as position
    from openers
    anti join affirmed using (source, post_id)
),

named as (
    select
        source,
        post_id,
        disease,
        position,
        'lexicon' as origin
    from affirmed
    union all
    select
        source,
        post_id,
        disease,
        position,
        'board' as origin
    from from_board
    anti join mentions using (source, post_id, disease)
),

candidates as (
    select distinct
        source,
        post_id,
        disease
    from named
),

-- A mention counts for each disease of the post that it covers: "diabetes" beside "T2D" means type 2.
credited as (
    select
        candidates.source,
        candidates.post_id,
        candidates.disease,
        any_value(named.origin) as origin,
        count(*) as mention_count,
        min(named.position) as first_position,
        list(named.disease) filter (named.disease != candidates.disease) as covered_by
    from candidates
    inner join broader_diseases using (disease)
    inner join named
        on
            candidates.source = named.source
            and candidates.post_id = named.post_id
            and broader_diseases.broader = named.disease
    group by candidates.source, candidates.post_id, candidates.disease
),

too_broad as (
    select
        source,
        post_id,
        unnest(covered_by) as disease
    from credited
),

-- Posts lead with their subject, so the first disease named is primary unless another outnumbers it by two.
-- A cold or high cholesterol is often only the lead-in, and gains nothing by being first.
ranked as (
    select
        credited.*,
        min(credited.first_position) filter (not diseases.is_incidental) over (
            partition by credited.source, credited.post_id
        ) as lead_position,
        credited.mention_count + if(credited.first_position = lead_position, 1.5, 0) as weight
    from credited
    inner join diseases using (disease)
    anti join too_broad using (source, post_id, disease)
)

select
    source,
    post_id,
    disease,
    origin,
    row_number() over (partition by source, post_id order by weight desc, first_position asc, disease asc) as rank
from ranked
