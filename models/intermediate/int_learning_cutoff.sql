-- One row: the last batch that boilerplate and the training sample are drawn from. It moves on when the corpus
-- gains a source or a language, or has doubled, so that new posts alone change no model. It follows from the
-- batches alone, so a rebuilt warehouse finds the same one.
with recursive posts as (
    select * from {{ ref('stg_posts') }}
),

sizes as (
    select
        first_batch as batch,
        sum(count(*)) over (order by first_batch) as post_count
    from posts
    group by first_batch
),

arrivals as (
    select min(first_batch) as batch from posts
    group by source
    union all
    select min(first_batch) as batch from posts
    where language in ('zh', 'en', 'de')
    group by language
),

draws as (
    select * from sizes
    where batch = (select max(arrivals.batch) from arrivals)
    union all
    select
        min(sizes.batch) as batch,
        min(sizes.post_count) as post_count
    from draws
    inner join sizes on sizes.post_count >= 2 * draws.post_count
    having count(*) > 0
)

select coalesce(max(batch), 0) as last_batch from draws
