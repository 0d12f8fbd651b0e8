-- One row per (task, method that gives probabilities, label): precision and recall where the F-measure is highest.
{{ config(enabled=var('compare', none) is not none, tags=['comparison']) }}

with claims as (
    select
        task,
        model as method,
        labels,
        unnest(claims, recursive := true)
    from {{ ref('int_compared_predictions') }}
),

cutoffs as (
    select
        task,
        method,
        label,
        probability as cutoff,
        count(*) filter (list_contains(labels, label)) as positives,
        sum(positives) over descending as true_positives,
        sum(count(*)) over descending as predicted_count,
        sum(positives) over (partition by task, method, label) as true_count
    from claims
    group by task, method, label, probability
    window descending as (partition by task, method, label order by probability desc)
)

select
    task,
    method,
    label,
    true_count::bigint as post_count,
    cutoff,
    true_positives / predicted_count as precision,
    true_positives / true_count as recall,
    2 * true_positives / (predicted_count + true_count) as f1
from cutoffs
where true_count > 0
qualify row_number() over (partition by task, method, label order by f1 desc, cutoff desc) = 1
order by task asc, label asc, f1 desc, method asc
