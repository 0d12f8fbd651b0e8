-- One row per triple: how probable it is that the reply influenced the asker (Definition 2), and why.
with triples as (
    select
        *,
        response_post_id as post_id
    from {{ ref('thread_triples') }}
),

labels as (
    select * from {{ ref('post_labels') }}
),

scored as (
    select * from {{ ref('int_exchanges_scored') }}
),

posts as (
    select * from {{ ref('posts') }}
)

select
    triples.source,
    triples.thread_id,
    triples.initial_post_id,
    triples.reply_post_id,
    triples.response_post_id,
    scores.probability,
    labels.label = 'yes' as is_influence,
    labels.origin,
    responses.evidence,
    responses.evidence_kind,
    replies.relevance as reply_relevance,
    responses.relevance as response_relevance,
    responses.question_probability,
    responses.action_probability,
    responses.evidence_relevance,
    coalesce(decisions.label = 'yes', false) as is_decision,
    triples.is_inferred,
    reply_posts.notice_kind is null as is_peer_reply,
    askers.author_key as asker_key,
    reply_posts.author_key as replier_key
from triples
inner join scored as responses using (source, post_id)
inner join labels using (source, post_id)
inner join {{ ref('post_scores') }} as scores using (source, post_id, task)
inner join posts as askers using (source, post_id)
inner join scored as replies on triples.source = replies.source and triples.reply_post_id = replies.post_id
inner join posts as reply_posts on triples.source = reply_posts.source and triples.reply_post_id = reply_posts.post_id
left join labels as decisions
    on
        triples.source = decisions.source
        and triples.initial_post_id = decisions.post_id
        and decisions.task = 'decision'
where labels.task = 'influence' and scores.label = 'yes'
