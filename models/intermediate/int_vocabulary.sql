-- One row per entry that tokenizing depends on: the seeds, the user's files, the segmenter and its code.
with diseases as (
    select * from {{ ref('stg_diseases') }}
),

disease_terms as (
    select
        'disease' as kind,
        lower(trim(unnest(terms))) as term,
        disease,
        priority
    from diseases
    union all
    select
        'abbreviation' as kind,
        trim(unnest(abbreviations)) as term,
        disease,
        priority
    from diseases
)

select
    kind,
    term,
    arg_max(disease, (priority, disease)) as value
from disease_terms
where term != ''
group by kind, term
union all
select
    'medical_term' as kind,
    lower(term) as term,
    kind as value
from {{ ref('medical_terms') }}
union all
select
    'stop_word' as kind,
    word as term,
    language as value
from {{ ref('stop_words') }}
union all
select * from {{ source('settings', 'user_words') }}
union all
select
    'segmenter' as kind,
    segmenter as term,
    tokenizer_code as value
from {{ source('settings', 'options') }}
order by all
