-- One row per (task, label, one of the words that most speak for it).
with labels as (
    select
        task,
        unnest(labels, max_depth := 2)
    from {{ ref('trained_classifiers') }}
)

select
    task,
    label,
    generate_subscripts(words, 1) as word_rank,
    unnest(words, recursive := true)
from labels
order by task, label, word_rank
