{# `by_user` is true when a user's labels decide every post that the share counts. #}
{% macro share_method(by_user) -%}
    if({{ by_user }}, 'count of user labels', 'uncorrected model estimate')
{%- endmacro %}

{% macro share_measures(post_count, denominator, by_user) -%}
    {{ post_count }}::bigint as post_count,
    {{ post_count }} / {{ denominator }} as share,
    null::double as share_low,
    null::double as share_high,
    {{ share_method(by_user) }} as method,
    {{ denominator }}::bigint as denominator
{%- endmacro %}

{# The share of each label of `task` among the posts with each label of `within`, per source. Duplicates, posts
   without text and those labelled `left_out` stand beside the denominator, not in it. #}
{% macro crossed_shares(within, task, left_out=none) -%}
    with labels as (
        select * from {{ ref('post_labels') }}
    ),

    pairs as (
        select
            posts.source,
            posts.post_id,
            outer_labels.label as outer_label,
            inner_labels.label as inner_label,
            outer_labels.origin = 'user' and inner_labels.origin = 'user' as by_user,
            case
                when posts.is_empty then 'no_text'
                when posts.is_duplicate then 'duplicate'
                {% if left_out %}when inner_labels.label = '{{ left_out }}' then 'left_out'{% endif %}
                else 'counted'
            end as standing
        from {{ ref('posts') }} as posts
        inner join labels as outer_labels using (source, post_id)
        inner join labels as inner_labels using (source, post_id)
        where outer_labels.task = '{{ within }}' and inner_labels.task = '{{ task }}'
    ),

    totals as (
        select
            source,
            outer_label,
            count(distinct post_id) filter (standing = 'counted') as denominator,
            count(distinct post_id) filter (standing = 'left_out') as left_out_count,
            count(distinct post_id) filter (standing = 'duplicate') as duplicate_count,
            count(distinct post_id) filter (standing = 'no_text') as no_text_count,
            bool_and(by_user) filter (standing = 'counted') as by_user
        from pairs
        group by source, outer_label
        having denominator > 0
    ),

    cells as (
        select
            source,
            outer_label,
            inner_label,
            count(*) as post_count
        from pairs
        where standing = 'counted'
        group by all
    ),

    inner_labels as (
        select label as inner_label from {{ ref('task_labels') }}
        where task = '{{ task }}' {% if left_out %}and label != '{{ left_out }}'{% endif %}
        union
        select inner_label from cells
    )

    select
        totals.source,
        totals.outer_label as "{{ within }}",
        inner_labels.inner_label as "{{ task }}",
        {{ share_measures('coalesce(cells.post_count, 0)', 'totals.denominator', 'totals.by_user') }},
        {% if left_out %}totals.left_out_count as "{{ left_out }}_count",{% endif %}
        totals.duplicate_count,
        totals.no_text_count
    from totals
    cross join inner_labels
    left join cells using (source, outer_label, inner_label)
    order by totals.source asc, totals.denominator desc, totals.outer_label asc, share desc, inner_labels.inner_label asc
{%- endmacro %}
