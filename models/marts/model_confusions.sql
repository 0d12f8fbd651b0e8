-- One row per (task, user's label, held-out prediction). Of a multi-label task, whole sets are compared.
select
    task,
    array_to_string(labels, '|') as label,
    array_to_string(list_sort(predicted), '|') as predicted_label,
    count(*) as post_count,
    count(*) / sum(count(*)) over (partition by task, label) as share_of_label
from {{ ref('int_held_out_predictions') }}
where model = 'final'
group by task, label, predicted_label
order by task asc, label asc, post_count desc, predicted_label asc
