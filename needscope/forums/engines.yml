# Tried in this order, after the user's own sites. docs/sites.md describes the fields.
# Discourse is missing because it is read through its JSON.

xenforo 2:
  detect: [bbWrapper, structItem-title, node-title]
  thread_url: '[/?](?:threads|themen|thema|t)/(?:[^/]*\.)?(\d+)(?:/|$)'
  title: h1.p-title-value
  trail: .p-breadcrumbs
  post: .message[data-content^=post-], .message[id^=js-post-], article.message--post
  body: [.message-body .bbWrapper, .bbWrapper, .message-body]
  post_id: ["@data-content", "@id"]
  author: ["@data-author", .message-name]
  role: [.userBanner--staff, .userTitle, .userBanner]
  time: [.message-attribution time, "[itemprop=datePublished]", "time:not([itemprop=dateModified])"]
  drop: .bbCodeBlock--unfurl, .js-unfurl, .bbCodeSpoiler-button
  removed: .message--deleted, .messageNotice--deleted
  threads: .structItem-title a:not(.labelLink)
  boards: .node-title a
  views: .structItem-cell--meta .structItem-minor
  next_page: a.pageNav-jump--next

xenforo 1:
  detect: [messageText, discussionListItem, nodeTitle]
  thread_url: '[/?](?:threads|themen|thema|t)/(?:[^/]*\.)?(\d+)(?:/|$)'
  trail: .breadcrumb .crumbs
  post: li.message[id^=post-]
  body: .messageText
  post_id: "@id"
  author: ["@data-author", a.username]
  role: .userTitle
  time: [.datePermalink .DateTime, .messageMeta .DateTime]
  removed: li.deleted
  threads: .discussionListItem .title a:not(.prefixLink)
  boards: .node:not(.category) > * .nodeTitle a
  views: .stats .minor

invision:
  detect: [commentContent, ipsDataItem_title, ipsData__title]
  thread_url: '/topic/(\d+)'
  trail: .ipsBreadcrumb [data-role=breadcrumbList], .ipsBreadcrumb__list
  post: article[id^=elComment_]
  body: "[data-role=commentContent]"
  post_id: "@id"
  author: [aside .cAuthorPane_author strong, .ipsEntry__username .ipsUsername, .cAuthorPane_author, .ipsEntry__username]
  role: "[data-role=group], .ipsEntry__group"
  time: time
  drop: "[data-excludequote], .ipsSpoiler_header"
  threads: .ipsDataItem_title a[href*="/topic/"], .ipsData__title a[href*="/topic/"]
  boards: .cForumRow .ipsDataItem_title a, .cForumGrid__title a, [data-forumid] .ipsData__title a
  views: "[data-stattype=num_views], [data-stattype=views]"

vanilla:
  detect: [ItemDiscussion, ItemComment, DiscussionName, CategoryName]
  # Discussions and comments are numbered separately, so the opening post goes by its thread's id.
  thread_url: '/(discussion/\d+)'
  title: .PageTitle h1
  trail: .Breadcrumbs
  post: .ItemDiscussion, .ItemComment
  body: .Message
  post_id: "[id^=Comment_] @id"
  author: .Author .Username, .Author a:not(.PhotoWrap)
  role: [.RoleTitle, .Rank]
  time: [.DateCreated time, time]
  threads: .ItemDiscussion .Title a, .DiscussionName a.Title
  boards: .CategoryName a, .CategoryNameHeading a, .CategoryList .Title a
  views: .ViewCount, .CountViews

discuz:
  detect: [postmessage_, normalthread_, Discuz!]
  thread_url: '(?:[?&]tid=|/thread-)(\d+)'
  title: "#thread_subject"
  trail: "#pt .z, #nav"
  post: ["table[id^=pid]", "div[id^=post_]:not([id^=post_rate]):not(#post_new):not([id$=_menu])"]
  body: ["[id^=postmessage_]", .pcb .locked]
  post_id: "@id"
  author: [.authi a.xw1, .authi a.xi2, .postinfo > a, .pls .pi]
  role: a[href*="ac=usergroup"]
  time: em[id^=authorposton]
  drop: .jammer, .pstatus, .attach_nopermission, .attach_tips, .tip, .a_pr, .locked
  threads: tbody[id*=thread_] a.xst, tbody[id*=thread_] span[id^=thread_] a
  boards: .fl_tb h2 a, .fl_g dt a
  views: td.num em, td.nums em
  next_page: .pg a.nxt, .pages a.next

vbulletin 5:
  detect: [js-post__content-text, topic-title]
  thread_url: '/(\d+)-[^/]*(?:/page\d+)?$'
  trail: "#breadcrumbs"
  post: li.b-post
  body: .js-post__content-text
  post_id: ["@data-node-id", "a.anchor @id"]
  author: .author
  role: .usertitle
  time: .b-post__timestamp
  removed: .b-post--deleted
  threads: a.topic-title
  boards: a.forum-title
  views: .views-count
  next_page: a.js-pagenav-next-button

vbulletin 3 and 4:
  detect: [post_message_, thread_title_, forumdisplay.php]
  thread_url: '(?:[?&]t=|showthread\.php[?/]|/threads/)(\d+)|/(\d+)-[^/]*\.html'
  thread_link: a[href*="printthread.php"] @href
  title: .threadtitle a
  trail: ["#breadcrumb", td:has(> span.navbar)]
  post: [li.postcontainer, "table[id^=post], div.tpost"]
  body: "[id^=post_message_]"
  post_id: ["[id^=post_message_] @id", "@id"]
  author: [.bigusername, .userinfo .username, .username, "[id^=postmenu_]"]
  role: [.usertitle, "[id^=postmenu_] + .smallfont"]
  time: [.postdate, "td.thead:has(a[name^=post])"]
  quote: div[style*=margin][style*="20px"]:has(td.alt2), div.panel.alt2
  removed: .postbitdeleted
  threads: a[id^=thread_title_]
  boards: .forumtitle a, td[id^=f] > div:first-child > a
  views: td.alt2:last-child, .threadstats li:nth-child(2)

phpbb:
  detect: [viewtopic.php, viewforum.php]
  thread_url: '[?&]t=(\d+)'
  thread_link: h2 a[href*=viewtopic] @href
  title: "h2.topic-title, #page-body > h2, #pageheader h2"
  trail: .breadcrumbs, .navlinks .icon-home
  post: [div.post:has(.postbody), "table.tablebg:has(.postauthor)"]
  body: [.postbody .content, div.postbody]
  post_id: ["@id", "a[name^=p] @name"]
  author: [.author .username, .author .username-coloured, .author strong, .postauthor, .postprofile dt]
  role: [.profile-rank, ".postprofile dt + dd:not(:has(strong))"]
  time: [.author time, .author]
  drop: .codebox > p, .codebox > dt, .inline-attachment, .attachbox
  removed: div.post.deleted, .ignore
  threads: a.topictitle
  boards: a.forumtitle, a.forumlink
  views: dd.views

qiuyi:
  hosts: [qiuyi.cn, ask.qiuyi.cn]
  detect: [wd_cont_s, /departments/]
  thread_url: '/question/(\d+)\.htm'
  title: div.ask_title > h1
  trail: p.position
  body: div.wd_cont_s, div.answer:not(:has(div.wd_cont_s))
  questions: true
  threads: a[href*="/question/"][href$=".htm"]
  next_page: div.page a.next

schema.org:
  detect: [schema.org/DiscussionForumPosting, schema.org/Question, schema.org/Comment, schema.org/Answer]
  post: >-
    [itemtype$="/DiscussionForumPosting"], [itemtype$="/Comment"], [itemtype$="/Question"], [itemtype$="/Answer"]
  body: "[itemprop~=text], [itemprop~=articleBody]"
  parent_id: ["[itemprop=parentItem] @itemid", "[itemprop=parentItem] @href"]
  author: ["[itemprop~=author] [itemprop~=name]", "[itemprop~=author]"]
  role: "[itemprop~=jobTitle]"
  time: ["[itemprop~=datePublished], [itemprop~=dateCreated]"]
