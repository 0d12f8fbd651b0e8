{# Figures from held-out predictions, a row per figure. `predictions` has the columns named in `keys`, the lists
   `labels` and `predicted`, and for a yes-or-no task the `probability` of yes. `label` is null for a whole task. #}
{% macro held_out_metrics(predictions, keys) -%}
    {%- set keys = keys | join(", ") -%}
    with overall as (
        select
            {{ keys }},
            avg((list_sort(predicted) = labels)::integer) as accuracy,
            count(*) as post_count
        from {{ predictions }}
        group by all
    ),

    outcomes as (
        select
            {{ keys }},
            unnest(list_distinct(labels || predicted)) as label,
            list_contains(labels, label) as is_true,
            list_contains(predicted, label) as is_predicted
        from {{ predictions }}
    ),

    -- As in scikit-learn, a ratio over nothing is 0.
    per_label as (
        select
            {{ keys }},
            label,
            count(*) filter (is_true) as post_count,
            count(*) filter (is_true and is_predicted) / greatest(count(*) filter (is_predicted), 1) as precision,
            count(*) filter (is_true and is_predicted) / greatest(post_count, 1) as recall,
            2 * count(*) filter (is_true and is_predicted) / (post_count + count(*) filter (is_predicted)) as f1
        from outcomes
        group by {{ keys }}, label
    ),

    cutoffs as (
        select
            {{ keys }},
            count(*) filter (labels = ['yes']) as positives,
            count(*) - positives as negatives,
            sum(positives) over descending as true_positives,
            sum(count(*)) over descending as predicted_positives
        from {{ predictions }}
        where probability is not null
        group by {{ keys }}, probability
        window descending as (partition by {{ keys }} order by probability desc)
    ),

    -- Ties count half in the ROC AUC. The PR AUC is the average precision.
    areas as (
        select
            {{ keys }},
            sum(negatives * (true_positives - positives / 2)) / sum(positives) / sum(negatives) as roc_auc,
            sum(positives * true_positives / predicted_positives) / sum(positives) as pr_auc
        from cutoffs
        group by all
        having sum(positives) > 0 and sum(negatives) > 0
    ),

    summaries as (
        select
            overall.*,
            areas.roc_auc,
            areas.pr_auc,
            avg(per_label.precision) as macro_precision,
            avg(per_label.recall) as macro_recall,
            avg(per_label.f1) as macro_f1
        from overall
        left join areas using ({{ keys }})
        left join per_label using ({{ keys }})
        group by all
    )

    select * from summaries
    unpivot (value for metric in (accuracy, macro_precision, macro_recall, macro_f1, roc_auc, pr_auc))
    union all by name
    select * from per_label
    unpivot (value for metric in (precision, recall, f1))
{%- endmacro %}
