-- One row per (source, language, word or pair of words): how it sets the influential replies apart from the other
-- replies that their askers answered. The measure is the log odds ratio with a Dirichlet prior from both sides
-- together. It compares shares of all terms, so a word gains nothing from influential replies being longer.
{% set prior_terms = 500 %}
with replies as (
    select
        source,
        reply_post_id as post_id,
        bool_or(is_influence) as is_influence
    from {{ ref('influences') }}
    where is_peer_reply
    group by source, reply_post_id
),

-- Style is in the small words and the endings, which tokens leave out. Chinese has only its tokens.
worded as (
    select
        replies.*,
        posts.language,
        coalesce(posts.author_key, posts.post_id) as author_key,
        if(
            posts.language = 'zh',
            tokenized.tokens,
            regexp_extract_all(
                regexp_replace(lower(posts.text), 'u_[0-9a-f]{16}|\[\w+\]', '.', 'g'),
                '\p{L}+(?:''\p{L}+)?|[\d.,;:!?\n]+'
            )
        ) as words
    from replies
    inner join {{ ref('posts') }} as posts using (source, post_id)
    inner join {{ ref('int_posts_tokenized') }} as tokenized using (source, post_id)
),

occurrences as (
    select
        * exclude (words),
        unnest(list_distinct(words || [pair[1] || ' ' || pair[2] for pair in list_zip(words, words[2:])])) -- noqa: PRS
            as term
    from worded
),

counts as (
    select
        source,
        language,
        term,
        count(*) filter (is_influence) as influential_count,
        count(*) filter (not is_influence) as other_count,
        count(distinct author_key) as author_count
    from occurrences
    where not regexp_matches(term, '[\d.,;:!?\n]')
    group by source, language, term
),

totals as (
    select
        *,
        sum(influential_count) over corpus as influential_total,
        sum(other_count) over corpus as other_total,
        {{ prior_terms }} * (influential_count + other_count) / (influential_total + other_total) as pseudo
    from counts
    window corpus as (partition by source, language)
)

select
    source,
    language,
    term,
    influential_count,
    other_count,
    ln((influential_count + pseudo) / (influential_total + {{ prior_terms }} - influential_count - pseudo))
    - ln((other_count + pseudo) / (other_total + {{ prior_terms }} - other_count - pseudo)) as log_odds_ratio,
    log_odds_ratio / sqrt(1 / (influential_count + pseudo) + 1 / (other_count + pseudo)) as z_score
from totals
-- A phrase of few authors is a signature, not a style.
where author_count >= 5 and influential_count < influential_total and other_count < other_total
order by source asc, language asc, z_score desc, term asc
