-- One row per thread that a member opened: who answered, whether the asker came back, and what came of it.
with posts as (
    select * from {{ ref('posts') }}
),

openers as (
    select * from posts
    where is_opener and notice_kind is null
),

sizes as (
    select
        posts.source,
        posts.thread_id,
        count(*) filter (posts.notice_kind is null) as post_count,
        max(posts.position_in_thread) filter (posts.author_key = openers.author_key) as askers_last_position
    from posts
    inner join openers using (source, thread_id)
    group by posts.source, posts.thread_id
),

answers as (
    select
        source,
        thread_id,
        count(*) as answer_count,
        min(position_in_thread) as first_position,
        min(posted_at) as first_reply_at
    from {{ ref('int_peer_replies') }}
    group by source, thread_id
),

triples as (
    select
        source,
        thread_id,
        count(*) as triple_count,
        count(*) filter (is_influence) as influence_count,
        sum(if(origin = 'user', is_influence::integer, probability)) as expected_influence_count,
        bool_and(origin = 'user') as is_influence_by_user
    from {{ ref('influences') }}
    where is_peer_reply
    group by source, thread_id
),

labels as (
    select
        source,
        post_id,
        max(label) filter (task = 'disease_group') as disease_group,
        max(label) filter (task = 'disease') as disease,
        max(label) filter (task = 'need') as need,
        bool_or(task = 'decision' and label = 'yes') as is_decision,
        bool_and(origin = 'user') filter (task in ('disease_group', 'need')) as is_need_by_user,
        bool_or(task = 'decision' and origin = 'user') as is_decision_by_user
    from {{ ref('post_labels') }}
    where is_primary
    group by source, post_id
)

select
    openers.source,
    openers.thread_id,
    openers.post_id,
    labels.* exclude (source, post_id),
    sizes.post_count,
    coalesce(answers.answer_count, 0) as answer_count,
    answers.first_reply_at,
    triples.triple_count is not null or coalesce(sizes.askers_last_position > answers.first_position, false)
        as has_asker_returned,
    coalesce(triples.triple_count, 0) as triple_count,
    coalesce(triples.influence_count, 0) as influence_count,
    coalesce(triples.expected_influence_count, 0) as expected_influence_count,
    coalesce(triples.is_influence_by_user, true) as is_influence_by_user
from openers
inner join sizes using (source, thread_id)
left join answers using (source, thread_id)
left join triples using (source, thread_id)
inner join labels using (source, post_id)
