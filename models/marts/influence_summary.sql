-- One row per (source, kind of thread): how many threads hold an influence, and how long they are beside the rest.
with threads as (
    select
        *,
        unnest([if(is_decision, 'decision', 'other'), 'all']) as thread_kind,
        triple_count > 0 as has_triple,
        influence_count > 0 as has_influence
    from {{ ref('int_threads') }}
)

select
    source,
    thread_kind,
    count(*) as thread_count,
    count(*) filter (has_triple) as threads_with_triple,
    count(*) filter (has_influence) as threads_with_influence,
    threads_with_influence / nullif(threads_with_triple, 0) as influenced_thread_share,
    sum(triple_count)::bigint as triple_count,
    sum(influence_count)::bigint as influence_count,
    round(sum(expected_influence_count), 6) as expected_influence_count,
    sum(influence_count) / nullif(sum(triple_count), 0) as influenced_triple_share,
    avg(post_count) filter (has_influence) as mean_posts_with_influence,
    avg(post_count) filter (has_triple and not has_influence) as mean_posts_without_influence,
    avg(post_count) filter (not has_triple) as mean_posts_without_triple,
    {{ share_method(
        "bool_or(has_triple) and bool_and(is_influence_by_user and (is_decision_by_user or thread_kind = 'all'))"
    ) }} as method
from threads
group by source, thread_kind
order by source, thread_kind
