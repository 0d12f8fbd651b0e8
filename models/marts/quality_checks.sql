-- One row per check.
select
    stage,
    check_name,
    severity,
    status,
    checked_count,
    failed_count,
    allowed_share,
    example_ids,
    meaning,
    advice
from {{ ref('int_check_results') }}
order by status = 'failed' desc, severity asc, position asc
