-- One row per reply that the source gave no parent, with the earlier post that it most likely answers.
with posts as (
    select
        cleaned.source,
        cleaned.thread_id,
        cleaned.post_id,
        cleaned.author_key,
        cleaned.is_opener,
        cleaned.position_in_thread as place,
        cleaned.parent_id is null and not cleaned.is_opener as lacks_parent,
        cleaned.is_removed,
        count(*) over (partition by cleaned.source) as source_size,
        cleaned.posted_at,
        cleaned.text,
        coalesce(raw_posts.body, '') as body,
        left(coalesce(raw_posts.quoted_text, regexp_extract(raw_posts.body, '(?m)^ *(?:>|&gt;) ?(\D.+)', 1), ''), 60)
            as quotation
    from {{ ref('int_posts_cleaned') }} as cleaned
    inner join {{ source('raw', 'posts') }} as raw_posts using (source, post_id)
    qualify bool_or(lacks_parent) over (partition by cleaned.source, cleaned.thread_id)
),

turns as (
    select
        *,
        max(if(is_opener, post_id, null)) over thread as opener_id,
        coalesce(author_key = max(if(is_opener, author_key, null)) over thread, false) as is_asker,
        if(author_key is null, null, lag(place) over (partition by source, thread_id, author_key order by place))
            as authors_last_place
    from posts
    window thread as (partition by source, thread_id)
),

-- A newcomer who neither quotes nor names anyone is answering the opening post. The others look back, and a
-- fixed reach keeps the work linear in the thread's length.
reach as (
    select
        source,
        thread_id,
        post_id,
        unnest(range(greatest(place - 30, 1), place)) as place
    from turns
    where lacks_parent and (authors_last_place is not null or length(quotation) >= 12 or regexp_matches(text, 'u_|@'))
),

pairs as (
    select
        replies.source,
        replies.thread_id,
        replies.post_id,
        replies.is_asker,
        earlier.post_id as parent_id,
        replies.place - earlier.place as distance,
        length(replies.quotation) >= 12
        and earlier.quotation != replies.quotation
        and contains(earlier.body, replies.quotation) as is_quoted,
        coalesce(length(earlier.author_key) > 2 and contains(replies.text, earlier.author_key), false) as is_mentioned,
        coalesce(earlier.place > replies.authors_last_place, false) as is_news,
        earlier.is_asker as is_by_asker,
        contains(earlier.text, '?') as asks,
        regexp_matches(replies.text, '(?i)^(yes|yeah|yep|yup|no|nope|not|i (do|did|am|have)|ja|nein)\b|^[是对有没不]')
            as answers,
        greatest(coalesce(date_diff('minute', earlier.posted_at, replies.posted_at), 0), 0) as minutes
    from reach
    inner join turns as replies using (source, thread_id, post_id)
    inner join turns as earlier
        on reach.source = earlier.source and reach.thread_id = earlier.thread_id and reach.place = earlier.place
    where not coalesce(earlier.author_key = replies.author_key, false) and not earlier.is_removed
),

occurrences as (
    select
        posts.source,
        posts.thread_id,
        posts.post_id,
        posts.source_size,
        unnest(list_distinct(tokenized.tokens[:200])) as word
    from posts
    inner join {{ ref('int_posts_tokenized') }} as tokenized using (source, post_id)
),

-- A shared word says more the rarer it is, in the source and in the thread.
words as (
    select
        source,
        post_id,
        word,
        count(*) over (partition by source, thread_id, word) - 1 as others,
        ln(1 + source_size / count(*) over (partition by source, word)) / sqrt(others) as weight
    from occurrences
    qualify others > 0
),

vocabularies as (
    select
        source,
        post_id,
        list(word) as words,
        map(list(word), list(weight)) as weights
    from words
    group by source, post_id
),

-- The weights are log odds.
scored as (
    select
        pairs.*,
        list_sum([own.weights[word] for word in list_intersect(own.words, other.words)]) as shared_weight, -- noqa: PRS
        exp(
            8 * is_quoted::integer + 5 * is_mentioned::integer
            + least(1.5 * coalesce(shared_weight / sqrt(len(other.words) + 5), 0), 9)
            + is_news::integer + is_by_asker::integer + asks::integer * (0.5 + 1.5 * answers::integer)
            - ln(distance) - 0.25 * ln(minutes + 5)
        ) as odds
    from pairs
    left join vocabularies as own using (source, post_id)
    left join vocabularies as other on pairs.source = other.source and pairs.parent_id = other.post_id
    where pairs.is_asker or is_news or is_quoted or is_mentioned
),

shares as (
    select
        *,
        odds / sum(odds) over (partition by source, post_id) as share
    from scored
),

-- An asker seldom answers one reply twice, so a post gives way on a reply that the asker's other posts claim.
claims as (
    select
        *,
        share / if(is_asker, 0.2 + sum(share) over (partition by source, parent_id, is_asker) - share, 1) as claim
    from shares
),

best as (
    select
        source,
        post_id,
        parent_id,
        case when is_quoted then 'quotation' when is_mentioned then 'mention' else 'order and wording' end as basis
    from claims
    qualify row_number() over (partition by source, post_id order by round(claim, 9) desc, distance) = 1
)

select
    turns.source,
    turns.post_id,
    coalesce(best.parent_id, turns.opener_id) as parent_id,
    coalesce(best.basis, 'opening post') as basis
from turns
left join best using (source, post_id)
where turns.lacks_parent and coalesce(best.parent_id, turns.opener_id) is not null
