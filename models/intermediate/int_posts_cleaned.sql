-- One row per post: its final text, and the earlier post that it duplicates, if any.
with posts as (
    select * from {{ ref('stg_posts') }}
),

boilerplate as (
    select * from {{ ref('int_boilerplate') }}
),

split as (
    select
        source,
        post_id,
        unnest({{ sentences('text') }}) as sentence,
        rtrim(sentence, e'。!. \n') as statement
    from posts
    where source in (select boilerplate.source from boilerplate)
),

stock_sentences as (
    select
        split.source,
        split.post_id,
        split.sentence[length(split.statement) - max(length(boilerplate.phrase)) + 1:] as stock_text
    from split
    inner join boilerplate
        on
            split.source = boilerplate.source
            and right(split.statement, 8) = right(boilerplate.phrase, 8)
            and ends_with(split.statement, boilerplate.phrase)
    group by split.source, split.post_id, split.sentence, split.statement
),

stock as (
    select
        source,
        post_id,
        list(stock_text order by length(stock_text) desc, stock_text) as stock_texts
    from stock_sentences
    group by source, post_id
),

shortened as (
    select
        posts.*,
        list_reduce(stock.stock_texts, lambda kept, part: replace(kept, part, e'\n'), text) as shorter, -- noqa: PRS
        {{ tidy_spacing('shorter') }} as own_text
    from posts
    left join stock using (source, post_id)
),

-- A post that is nothing but a stock phrase keeps it.
finished as (
    select
        * exclude (shorter, own_text, text),
        if(regexp_matches(own_text, '\p{L}'), own_text, text) as text
    from shortened
),

compared as (
    select
        *,
        language = 'unknown' as is_empty,
        md5(regexp_replace(lower(text), '[^\p{L}\p{N}]+', '', 'g')) as wording_hash,
        -- Equal replies are duplicates only from one author to one post: anyone may write "Thanks".
        first(post_id) over (
            partition by
                source,
                wording_hash,
                if(is_opener, null, (thread_id, parent_id, coalesce(author_key, post_id)))
            order by first_batch, posted_at nulls last, position
        ) as first_post_id
    from finished
)

select
    * exclude (first_post_id),
    not is_empty and first_post_id != post_id as is_duplicate,
    if(is_empty, post_id, first_post_id) as original_post_id
from compared
