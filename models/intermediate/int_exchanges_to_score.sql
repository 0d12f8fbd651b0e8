-- One row per exchange, keyed by everything that its scores depend on.
{{ config(materialized='view') }}

select
    md5(exchanges.content_key || trained.fingerprint) as input_key,
    trained.fingerprint,
    exchanges.* exclude (is_relevant, is_influence, in_sample)
from {{ ref('int_exchange_inputs') }} as exchanges
cross join {{ ref('trained_influence') }} as trained
where trained.task = 'influence'
