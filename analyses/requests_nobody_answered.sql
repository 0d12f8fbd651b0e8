-- Which requests have waited a day or more without an answer?
select
    requests.source,
    requests.disease_group,
    requests.need,
    requests.posted_at,
    requests.url,
    posts.text
from {{ ref('request_outcomes') }} as requests
inner join {{ ref('posts') }} as posts using (source, post_id)
where requests.outcome = 'unanswered' and requests.hours_observed >= 24
order by requests.posted_at desc
