-- One row per (source, language, word or pair of words): how it sets the influential replies apart from the other
-- replies that their askers answered. Replies are compared within bands of length, by the Cochran-Mantel-Haenszel
-- test, so that a word gains nothing from influential replies being longer.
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

banded as (
    select
        *,
        floor(log2(len(words) + 1)) as band,
        count(*) over same_band as band_size,
        avg(is_influence::integer) over same_band as band_share
    from worded
    window same_band as (partition by source, language, band)
),

occurrences as (
    select
        * exclude (words),
        unnest(list_distinct(words || [pair[1] || ' ' || pair[2] for pair in list_zip(words, words[2:])])) -- noqa: PRS
            as term
    from banded
),

-- A phrase of few authors is a signature, not a style.
shared as (
    select * from occurrences
    where not regexp_matches(term, '[\d.,;:!?\n]')
    qualify count(distinct author_key) over (partition by source, language, term) >= 5
),

cells as (
    select
        source,
        language,
        term,
        count(*) as uses,
        count(*) filter (is_influence) as influential_uses,
        influential_uses - uses * band_share as surplus,
        uses * (band_size - uses) * band_share * (1 - band_share) / greatest(band_size - 1, 1) as spread
    from shared
    group by source, language, term, band, band_size, band_share
)

select
    source,
    language,
    term,
    sum(influential_uses)::bigint as influential_count,
    sum(uses - influential_uses)::bigint as other_count,
    round(sum(surplus) / sum(spread), 9) as log_odds_ratio,
    round(sum(surplus) / sqrt(sum(spread)), 9) as z_score
from cells
group by source, language, term
having sum(spread) > 0
order by source asc, language asc, z_score desc, term asc
