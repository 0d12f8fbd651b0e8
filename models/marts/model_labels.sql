-- One row per (task, label) of the trained classifiers.
with labels as (
    select
        task,
        unnest(labels, max_depth := 2)
    from {{ ref('trained_classifiers') }}
)

select
    task,
    label,
    user_labels,
    is_rare,
    cutoff,
    is_cutoff_set,
    nullif(array_to_string(parent_labels, '|'), '') as parent_labels
from labels
order by task asc, user_labels desc, label asc
