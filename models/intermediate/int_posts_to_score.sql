-- One row per (post, trained classifier that covers it), keyed by everything that its scores depend on.
{{ config(materialized='view') }}

with classifiers as (
    select distinct
        fingerprint,
        applies_to
    from {{ ref('trained_classifiers') }}
)

select
    md5(posts.content_key || classifiers.fingerprint) as input_key,
    classifiers.fingerprint,
    posts.source,
    posts.post_id,
    posts.text,
    posts.tokens,
    posts.outline,
    posts.lexicon_group
from {{ ref('int_classifier_inputs') }} as posts
inner join classifiers on {{ task_covers('classifiers.applies_to', 'posts.is_opener') }}
