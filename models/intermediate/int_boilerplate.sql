-- One row per (source, stock phrase): a sentence, or the end of one, that the site repeats across posts.
-- Ends count because sites glue their text to the member's with no punctuation between.
{% set tail = 8 %}

with texts as (
    select distinct
        source,
        text
    from {{ ref('stg_posts') }}
    where first_batch <= (select cutoff.last_batch from {{ ref('int_learning_cutoff') }} as cutoff)
),

sizes as (
    select
        source,
        count(*) as text_count
    from texts
    group by source
),

split as (
    select
        source,
        unnest(list_distinct({{ sentences('text') }})) as sentence
    from texts
),

statements as (
    select
        source,
        rtrim(sentence, e'。!. \n') as sentence,
        count(*) as post_count
    from split
    where not contains(sentence, '?')
    group by all
),

-- A Chinese character takes three bytes and says about three letters' worth, so lengths are in bytes.
shared_tails as (
    select
        *,
        sum(post_count) over (
            partition by source, right(sentence, if(strlen(right(sentence, {{ tail }})) > 16, {{ tail }}, 24))
        ) as tail_count
    from statements
    where strlen(sentence) >= 24
    qualify tail_count >= 5
),

endings as (
    select
        source,
        right(sentence, cuts.size) as phrase,
        sum(post_count) as post_count,
        sum(post_count) filter (cuts.size = length(sentence)) as whole_count,
        max(tail_count) as tail_count
    from shared_tails, unnest(range({{ tail }}, least(length(sentence), 400) + 1)) as cuts (size)
    group by source, phrase
),

-- A phrase starts where the text before it varies: no one character leads to most of its uses.
longer as (
    select
        source,
        phrase[2:] as phrase,
        max(post_count) as post_count
    from endings
    group by all
),

repeated as (
    select
        endings.source,
        endings.phrase,
        endings.post_count,
        endings.post_count >= 0.02 * sizes.text_count as is_common
    from endings
    inner join sizes using (source)
    left join longer using (source, phrase)
    where
        endings.post_count >= greatest(5, 0.0003 * sizes.text_count, 0.05 * endings.tail_count)
        and coalesce(longer.post_count, 0) <= 0.6 * endings.post_count
        and strlen(endings.phrase) >= 24
        -- Languages with spaces do not glue, so there only whole sentences count.
        and (regexp_matches(endings.phrase, '^\p{Han}') or endings.whole_count >= 0.5 * endings.post_count)
),

-- Members repeat each other too. What asks for something, or is short or personal and not everywhere, is theirs.
impersonal as (
    select * from repeated
    where
        not regexp_matches(
            phrase,
            '(?i)吗|呢|怎[么样]|什么|如何|哪些|请问|是否|多少|想(问|知道)'
            || '|\b(any ?one|any (advice|help|tips|ideas)|appreciated?|how|what|why)\b'
        )
        and (
            is_common
            or strlen(phrase) >= 39 and not regexp_matches(phrase, '(?i)我|本人|医院|检查|\b(i|my|me|ich|meine?)\b')
        )
)

select
    source,
    phrase,
    post_count::bigint as post_count
from impersonal
where not exists (
    select 1 from {{ ref('int_vocabulary') }} as vocabulary
    where
        vocabulary.kind = 'disease'
        and strlen(vocabulary.term) > 4
        and contains(lower(impersonal.phrase), vocabulary.term)
)
