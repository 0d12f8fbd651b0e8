-- One row per (source, disease, need). A post counts for every disease that it names.
with shares as (
    {{ crossed_shares('disease', 'need', left_out='none') }}
)

select
    shares.*,
    diseases.icd10,
    diseases.name_en,
    diseases.name_zh,
    coalesce(diseases.disease_group, 'other') as disease_group
from shares
left join {{ ref('stg_diseases') }} as diseases using (disease)
order by shares.source asc, shares.denominator desc, shares.disease asc, shares.share desc, shares.need asc
