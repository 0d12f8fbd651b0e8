-- One row per disease. A user's row adds its terms to the built-in row, and its other cells override.
with listed as (
    select
        *,
        0 as priority
    from {{ ref('diseases') }}
    union all by name
    select
        *,
        1 as priority
    from {{ source('settings', 'user_diseases') }}
)

select
    disease,
    {% for column in ['icd10', 'disease_group', 'broader', 'name_en', 'name_zh'] -%}
        arg_max({{ column }}, priority) as {{ column }},
    {% endfor -%}
    coalesce(lower(arg_max(is_incidental, priority)) in ('yes', 'true', '1'), false) as is_incidental,
    flatten(list(string_split(concat_ws('|', name_en, name_zh, terms_zh, terms_en, terms_de), '|'))) as terms,
    flatten(list(string_split(abbreviations, '|'))) as abbreviations,
    max(priority) as priority
from listed
group by disease
