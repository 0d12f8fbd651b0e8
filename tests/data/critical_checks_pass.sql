-- A failed critical check fails the build. The end-of-run hook prints its advice.
select
    stage,
    check_name,
    advice
from {{ ref('quality_checks') }}
where severity = 'critical' and status = 'failed'
