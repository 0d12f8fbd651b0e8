-- What is the commonest need for each disease that at least five openers ask about?
select
    source,
    name_en,
    icd10,
    need,
    round(share, 2) as share,
    denominator
from {{ ref('need_by_named_disease') }}
where denominator >= 5
qualify row_number() over (partition by source, disease order by post_count desc, need asc) = 1
order by source asc, denominator desc
