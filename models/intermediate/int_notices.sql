-- One row per post that no peer wrote as a peer: anything by a bot, and a moderator's notice. A moderator's advice
-- is an answer like any other. The text is read before its stock phrases are removed, since they give a bot away.
{% set declares_bot = [
    "\\bi(''m| am) (just )?an? (ro)?bot\\b", "action was performed automatically", "ich bin ein bot",
    "this is an? automat(ed|ic) (message|reply|response|comment|reminder)($|[.,:!]| from| to let)", "(?m:^\\W*(系统|自动)(消息|回复|提示|通知)\\s*[]】:,])",
    "我是.{0,6}机器人", "(本|此|这)(条|是)?.{0,6}自动(回复|发送|生成)",
] %}
{% set subject = "(post|submission|comments?|thread|topic|discussion)" %}
{% set deed = "(removed|deleted|locked|closed|moved|merged|archived|approved)" %}
{% set reports_moderation = [
    "\\b(your|this) " ~ subject ~ "( or comment)? (has been|was|is|will be) (now |being |automatically )*" ~ deed,
    "(^|[.!:]\\s)(" ~ subject ~ "s? (are |is |now )*" ~ deed ~ "|(locked|removed)( ?[:-]| for| per|\\.?$).{0,20}(rule|$))",
    "\\b(locking|closing|moving|merging|(i|we)(''ve| have)? " ~ deed ~ ") (this|your|the) " ~ subject,
    "^duplicate " ~ subject ~ "|(^|[.,] )(closing|locking)( this| it| now)?\\W*$",
    "^moved (to|from) .{0,40}(forum|board|section)", "^\\W*mod(erator)?(''s)? (note|edit|warning)",
    "(本|此|该|[你您]的)(帖|贴|主题|回复)子?.{0,12}(已|被|将).{0,8}(移动|移至|移到|关闭|锁定|删除|合并|屏蔽)", "[锁封][帖贴]",
    "(thema|thread|beitrag) (wurde |ist )?.{0,20}(geschlossen|verschoben|entfernt)",
] %}
{% set cites_rules = [
    "\\b(our|forum|community|posting|site|sub(reddit)?(''s)?) (rules|guidelines)", "\\brule #?\\d", "\\bflair\\b",
    "\\b(read|review|against|breaks?|broke|violates?|see) the rules\\b", "[版吧]规|违规",
] %}
with posts as (
    select
        source,
        thread_id,
        post_id,
        author_key,
        is_opener,
        lower(left(text, 2000)) as text,
        lower(coalesce(author_role, '')) as role,
        regexp_matches(role, 'moderat|admin|staff|\bmod\b|版主|管理员|吧主') as is_staff
    from {{ ref('stg_posts') }}
),

openings as (
    select
        source,
        author_key,
        count(*) as post_count,
        if(strlen(left(text, 80)) >= 80, count(distinct thread_id), 0) as thread_count
    from posts
    where not is_opener
    group by source, author_key, left(text, 80)
),

-- An account that puts one long text under thread after thread, and writes little else.
repeaters as (
    select
        source,
        author_key
    from openings
    group by source, author_key
    having sum(post_count) filter (thread_count >= 5) >= 0.8 * sum(post_count)
),

judged as (
    select
        posts.source,
        posts.post_id,
        case
            when role = 'peer' then null
            when
                regexp_matches(role, '\bbot\b|^system$|机器人|^系统')
                or (repeaters.author_key is not null and not is_opener)
                or regexp_matches(text, '{{ declares_bot | join("|") }}')
                then 'bot'
            when
                role = 'notice'
                or (is_staff or (not is_opener and strlen(text) < 600 and not contains(text, '?')))
                and regexp_matches(text, '{{ reports_moderation | join("|") }}')
                or is_staff
                and strlen(text) < 600
                and regexp_matches(text, '{{ cites_rules | join("|") }}')
                then 'notice'
        end as kind
    from posts
    left join repeaters using (source, author_key)
)

select * from judged
where kind is not null
