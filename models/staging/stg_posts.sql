-- One row per post: its text without markup or form labels, its language and its place in its thread.
with posts as (
    select * from {{ source('raw', 'posts') }}
),

stripped as (
    select
        * replace (
            {{ cleaned('title') }} as title,
            {{ cleaned('body') }} as body,
            plain_text(board) as board
        ),
        body is not null as has_body,
        -- Of the posts that reply to nothing, the one whose id is the thread's opens it, or else the earliest.
        coalesce(parent_id = post_id, true)
        and not coalesce(contains(attributes, '"is_reply": "true"'), false)
        and row_number() over (
            partition by source, thread_id
            order by coalesce(parent_id != post_id, false), post_id != thread_id, posted_at, first_batch, position
        ) = 1 as is_opener
    from posts
),

placed as (
    select
        *,
        row_number() over (partition by source, thread_id order by not is_opener, posted_at, first_batch, position)
            as position_in_thread,
        regexp_full_match(
            body,
            '(?i)\[ ?(deleted|removed|removed by \w+) ?\]|\(post (deleted|withdrawn) by author\)|该?帖子?已被?(删除|屏蔽)'
            || '|(提示: ?)?(作者被禁止或删除 ?内容自动屏蔽|该帖被管理员或版主屏蔽)|this post was flagged by the community.{0,40}'
        ) as is_removed,
        rtrim(title, '?!。.… ') as title_stem
    from stripped
),

joined as (
    select
        *,
        case
            when is_removed then if(is_opener, title, '')
            -- A reply's title is its thread's.
            when not is_opener and body != '' then body
            when starts_with(lower(body), lower(title_stem)) and length(body) > length(title_stem) then body
            when length(title_stem) >= 6 and contains(body, title_stem) or body = title_stem
                then rtrim(title || e'\n' || trim(replace(replace(body, title, ''), title_stem, ''), ' ,'), e'\n')
            else concat_ws(e'\n', nullif(title, ''), nullif(body, ''))
        end as joined_text
    from placed
),

-- Where title and body came in one field, the repeat shows as a text that starts twice.
first_copies as (
    select
        *,
        left(joined_text, instr(joined_text[9:120], joined_text[1:8]) + 7) as first_copy
    from joined
),

texts as (
    select
        *,
        if(
            length(first_copy) >= 8
            and starts_with(joined_text[length(first_copy) + 1:], rtrim(first_copy, '?!。., ')),
            joined_text[length(first_copy) + 1:],
            joined_text
        ) as text
    from first_copies
),

evidence as (
    select
        *,
        lower(left(text, 1000)) as opening,
        length(regexp_replace(opening, '\P{Han}+', '', 'g')) as han_characters,
        length(regexp_replace(opening, '\P{Latin}+', '', 'g')) as latin_characters,
        length(regexp_replace(opening, '[\P{L}\p{Han}\p{Latin}]+', '', 'g')) as other_characters,
        len(regexp_extract_all(
            opening, '\b(the|and|i|you|my|is|it|to|of|for|with|have|that|this|what|how|not|can|are|on|any|thanks?)\b'
        )) as english_words,
        len(regexp_extract_all(
            opening,
            '\b(ich|und|der|das|ist|nicht|ein|eine|einen|mit|meine?|habe|bei|wie|kann|auch|zu|von|seit|oder|nach|danke'
            || '|sie|es|den|dem|sind|gegen|welche|bitte|hallo|wer|tun)\b|[äöüß]'
        )) as german_words,
        len(regexp_extract_all(
            opening, '\b(que|je|le|les|une|est|pas|pour|avec|el|los|una|por|para|con|tengo|che|sono|het|een|ik|não)\b'
        )) as other_words
    from texts
)

select
    source,
    post_id,
    thread_id,
    parent_id,
    author_key,
    author_role,
    posted_at,
    board,
    url,
    attributes,
    text_key,
    first_batch,
    position,
    nullif(title, '') as title,
    text,
    case
        when han_characters + latin_characters + other_characters = 0 then 'unknown'
        when other_characters * 2 > han_characters and other_characters > latin_characters then 'other'
        -- A Chinese character says about as much as several letters, and lab reports are full of letters.
        when han_characters * 5 >= latin_characters then 'zh'
        when han_characters > 3 and english_words + german_words = 0 then 'zh'
        when other_words > greatest(english_words, german_words, 1) then 'other'
        when german_words > english_words then 'de'
        else 'en'
    end as language,
    is_opener,
    position_in_thread,
    is_removed,
    has_body
from evidence
