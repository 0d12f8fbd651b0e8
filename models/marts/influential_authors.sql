-- One row per member who has answered someone, ranked by PageRank on the graph in which each asker points to the
-- members who influenced them.
{% set damping = 0.85 %}
with recursive influences as (
    select * from {{ ref('influences') }}
    where is_peer_reply and replier_key is not null
),

edges as (
    select
        source,
        asker_key,
        replier_key,
        count(distinct reply_post_id) / sum(count(distinct reply_post_id)) over (partition by source, asker_key)
            as weight
    from influences
    where is_influence
    group by source, asker_key, replier_key
),

-- PageRank as a series: every member starts with 1, and each round passes on the damped rest of what arrived in
-- the last. A member who points to nobody would pass theirs to all alike, which changes only the scale.
flows as (
    select distinct
        source,
        asker_key as author_key,
        1::double as flow,
        false as is_received
    from edges
    union all
    select
        edges.source,
        edges.replier_key as author_key,
        {{ damping }} * sum(flows.flow * edges.weight) as flow,
        true as is_received
    from flows
    inner join edges on flows.source = edges.source and flows.author_key = edges.asker_key
    where flows.flow > 1e-9
    group by edges.source, edges.replier_key
),

received as (
    select
        source,
        author_key,
        sum(flow) as flow
    from flows
    where is_received
    group by source, author_key
),

answers as (
    select
        source,
        author_key,
        max(author_role) as author_role,
        count(*) as answer_count
    from {{ ref('int_peer_replies') }}
    where author_key is not null
    group by source, author_key
),

effects as (
    select
        source,
        replier_key as author_key,
        count(distinct reply_post_id) as answered_count,
        count(distinct reply_post_id) filter (is_influence) as influential_count,
        count(distinct reply_post_id) filter (is_influence and is_decision) as influential_decision_count,
        count(distinct asker_key) filter (is_influence) as askers_influenced
    from influences
    group by source, replier_key
)

select
    answers.source,
    answers.author_key,
    answers.author_role,
    round(1 + coalesce(received.flow, 0), 6) as page_rank,
    rank() over (partition by answers.source order by page_rank desc) as influence_rank,
    answers.answer_count,
    coalesce(effects.answered_count, 0) as answered_count,
    coalesce(effects.influential_count, 0) as influential_count,
    coalesce(effects.influential_decision_count, 0) as influential_decision_count,
    coalesce(effects.askers_influenced, 0) as askers_influenced
from answers
left join effects using (source, author_key)
left join received using (source, author_key)
order by answers.source, influence_rank, answers.author_key
