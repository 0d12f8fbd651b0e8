-- One row per (opener, disease): the user's labels where there are any, or else the lexicon's.
with found as (
    select * from {{ ref('int_lexicon_diseases') }}
),

labelled as (
    select * from {{ ref('int_user_labels') }}
    where task = 'disease'
),

given as (
    select
        source,
        post_id,
        unnest(labels) as disease,
        'user' as origin
    from labelled
),

final as (
    select
        given.*,
        found.rank
    from given
    left join found using (source, post_id, disease)
    union all
    select * from found
    anti join labelled using (source, post_id)
)

select
    final.source,
    final.post_id,
    final.disease,
    final.origin,
    coalesce(diseases.disease_group, 'other') as disease_group,
    row_number() over (partition by final.source, final.post_id order by final.rank nulls last, final.disease) = 1
        as is_primary
from final
left join {{ ref('stg_diseases') }} as diseases using (disease)
