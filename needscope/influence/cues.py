"""How strongly a sentence's wording says that its writer plans to act, or asks to know more.

A sentence is first respelled, so that one pattern covers "I'll", "ill" and "I will". Then figures of speech are struck
out, and the strongest cue in the rest counts. Patterns are RE2, and weights run from 0 to 1.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from needscope.learning.requests import matches, replaced

Cues = Sequence[tuple[float, str]]

RESPELLINGS = [
    (r"u_[0-9a-f]{16}|\[(name|phone|email|id|contact)\]", " "),
    (r"[`´]", "'"),
    (r"\b(i|we|you|he|she|it|they|that)'ll\b", r"\1 will"),
    (r"(^|[,!.] ?|\b(?:thanks|you|ok|okay|so|and|but|think|guess|maybe|then) )ill ([a-z])", r"\1i will \2"),
    (r"\bi'?m\b", "i am"),
    (r"\bi'?ve\b", "i have"),
    (r"\b(i|we)'d\b", r"\1 would"),
    (r"\b(we|you|they)'re\b", r"\1 are"),
    (r"\b(it|that|what|there|he|she|how|where|who)'s\b|\b(that|what)s\b", r"\1\2 is"),
    (r"\bwon'?t\b", "will not"),
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\b(do|does|did|is|are|was|were|have|has|had|would|should|could)n'?t\b", r"\1 not"),
    (r"\bgonna\b|\bgoing too\b", "going to"),
    (r"\bimma\b", "i am going to"),
    (r"\bwanna\b", "want to"),
    (r"\b(have )?(gotta|got to)\b", "have to"),
    (r"\bu\b", "you"),
    (r"\bur\b", "your"),
    (r"\s+", " "),
]

_ADVERBS = (
    r"(?:(?:def\w*|certainly|surely|absolutely|probably|prob|prolly|likely|really|just|also|still|now|then|for sure"
    r"|most|totally|actually|seriously|maybe|perhaps|always|first|simply|gladly|both|all|very well|honestly) )*"
)
_WE = r"(?:i|we)"
# Where a clause may begin with its subject left out.
_START = r"(?:^\W*|[,;:!(-] ?|\b(?:and|so|but|thanks|thank you|ok|okay|yes|yeah) )"
_FUTURE = rf"(?:will|shall|(?:am|are) {_ADVERBS}going to)"
# What one does with advice.
_ACT = (
    r"(?:try|ask|check|look|give|talk|speak|call|phone|ring|e?mail|message|contact|discuss|bring|mention|raise|see"
    r"|get|buy|order|pick|grab|start|begin|stop|switch|change|swap|add|cut|use|take|make|do|go|keep|stick|continue"
    r"|consider|think about|research|read|google|search|find|follow|book|schedule|request|push|insist|test|monitor"
    r"|watch|track|work|focus|experiment|explore|investigate|incorporate|include|increase|reduce|lower|avoid|skip"
    r"|remember|note|write|put|wait|hold|join|sign|download|apply|eat|drink|walk|wear|pay|seek|reach|visit|set|learn"
    r"|quit|tell (?:my|him|her|them|the)|print|share|run|move|lay off|pursue|review|study|arrange|dig|head|purchase"
    r"|be sure|have (?:a|my|it|them|that|him|her)|invest|rethink|reconsider|inquire|enquire|adjust|limit|stay|pass)"
)
_ACTING = (
    r"(?:trying|asking|checking|looking (?:in|it|that|them|up|for|at)|giving|calling|ordering|buying|adding|booking"
    r"|picking|putting|stealing|heading|cutting|switching|starting|getting|making|saving|googling|researching"
    r"|downloading|bookmarking|printing|writing|going)"
)

FIGURES = "|".join(
    [
        r'"[^"]{12,200}"|“[^”]{6,200}”',
        rf"\b(?:will|shall|must|have to|going to|can|would|should|want to|need to) {_ADVERBS}"
        r"(?:tell (?:you|ya)|say|admit|confess|bet|agree|be honest|have to (?:say|admit|agree)|never|not|miss|vent"
        r"|let (?:you|everyone|y'?all|ya)|(?:try to )?keep (?:you|ya|everyone|y'?all|(?:my|our) fingers|praying"
        r"|in touch|posting)"
        r"|(?:be )?(?:pray|think(?:ing)? of|root|cheer|send\w* (?:you|good|pos|hug|pray))\w*|update|post|report|thank"
        r"|(?:come|check|get) back|be (?:ok|okay|fine|alright|glad|happy|so|here|there|back|damned|\d+|done|able|on|in)"
        r"|feel|know|survive|live|die|cry|laugh|hope|(?:get|make it) (?:through|there|over|used|better)|beat"
        r"|take (?:that|it) as"
        r"|have (?:said|mentioned|known|been)|add that|always be|see (?:you|what happens))\b",
        rf"\bwe {_ADVERBS}(?:will|shall) {_ADVERBS}(?:have to )?(?:wait and )?see\b",
        r"\b(?:sometimes|usually|often|normally|typically|occasionally|some days|most days|every (?:day|morning|night))"
        rf",? {_WE} {_ADVERBS}(?:will|might|may|have to|can)\b",
        rf"\b{_WE} will (?:sometimes|usually|often|normally|typically|occasionally)\b",
        rf"\b(?:hope|hoping|hopefully|afraid|scared|worried|fear|wish|doubt|pray|said|says|told me|if|whether|when"
        rf"|how|what)"
        rf" (?:that )?{_WE} {_ADVERBS}(?:{_FUTURE}|might|may|can|could|should|need to|have to|want to)\b",
        rf"\b(?:not|never) (?:think |sure |know )?(?:{_WE} )?{_ADVERBS}(?:will|going to|want to|need to|have to"
        rf"|plan\w*)\b",
        r"\b(?:was|were) (?:going|planning) (?:to|on)\b",
        r"\b(?:no way|not a chance|the last thing|like hell)\b[^,;]*|\b(?:will|to) pass(?: on (?:th|it)|\W*$|,)",
        r"(?:不|没|别)(?:太|是很|怎么)?(?:敢|想|打算|准备|会|考虑|去|用|要|能|法|必要)再?\p{Han}{0,3}",
        r"(?:试|问|查|看|用|吃|去|做|买|考虑)(?:过|了也|了很多|了好)|(?:早就|一直|本来|原本|原计划|以前|之前"
        r"|上次)[^,]*",
        r"(?:祝|希望|但愿|[你您]们?也?[要得]|大家都?要)[^,]*|我[要得想]说|说实话|会好\p{Han}*|(?:再?来|回来)(?:更新"
        r"|汇报|反馈)",
    ]
)

_LATER = (
    "到时候?|从?今天[起开]|下[回个]|这周|等会|以后|明天|明早|明儿|后天|今晚|今天|下午|晚上|下周|下次"
    "|周[一二三四五六日末]|回头|改天|过两天|待会|一会|等下|马上|这就|立马|赶紧|尽快|抽空|找时间"
)
_DO = (
    "试|问|查|看|买|换|改|停|加|减|做|去|吃|用|挂|约|找|咨询|商量|了解|考虑|观察|注意|调|测|带|戒|练|提|下单|开|打听"
    "|坚持|申请|记|选|喝|抹|涂|说"
)
PLAN_CUES: Cues = [
    (
        1.0,
        rf"\b{_WE} {_ADVERBS}{_FUTURE} {_ADVERBS}(?:(?:have|need|try) to {_ADVERBS})?(?:{_ACT}\b|be {_ADVERBS}\w+ing)",
    ),
    (1.0, rf"{_START}{_ADVERBS}(?:will|shall|(?:am )?going to) {_ADVERBS}(?:(?:have|need) to {_ADVERBS})?{_ACT}\b"),
    (0.9, rf"\b{_WE} {_ADVERBS}(?:will|shall)(?: \w+ly| for sure| do)?(?: ?[,.!]|$| thank)"),
    (0.7, rf"\b{_WE} {_ADVERBS}{_FUTURE} \w"),
    # A carer reports the patient's plans.
    (
        0.7,
        rf"\b(?:he|she|hubby|my (?:husband|wife|partner|m[ou]m|mother|dad|father|son|daughter)) {_ADVERBS}"
        rf"(?:will|is going to) {_ADVERBS}(?:ask|try|talk|call|look|check|discuss|mention|bring|give)\b",
    ),
    (0.7, r"^\W*(?:(?:thanks|ok|okay|i|have)\W+)*(?:ordered|booked)\b|\b(?:ordered|booked|bought)\b.{0,30} just now"),
    (
        0.9,
        rf"(?:\b{_WE} |{_START}){_ADVERBS}(?:might|may) {_ADVERBS}(?:(?:have|need|want) to "
        rf"|as well )?{_ADVERBS}{_ACT}\b",
    ),
    (
        0.8,
        rf"\b(?:maybe|perhaps|guess|suppose|think|like|sounds|seems) {_WE} {_ADVERBS}(?:should|need|have to|could|can"
        rf"|ought|would better|must)\b",
    ),
    (0.65, rf"(?:\b{_WE} |{_START}){_ADVERBS}(?:should|need to|ought to|(?:would|had) better|must) {_ADVERBS}{_ACT}\b"),
    (0.45, rf"\b{_WE} {_ADVERBS}(?:have to|want to|would (?:like|love) to|can|could|hope to) {_ADVERBS}{_ACT}\b"),
    (
        0.75,
        r"\b(?:have|need|want|like|love|excited|willing|eager|keen|wait|going|time) to "
        r"(?:try|ask|look (?:in|it|that)|check (?:it |that |this |them )?(?:out|in)|give (?:it|that|this|them))",
    ),
    (
        0.65,
        rf"\b(?:{_WE} (?:do )?{_ADVERBS}(?:plan|intend)|planning|(?:my|the) (?:\w+ )?plan (?:now )?is|decided) (?:to"
        rf"|on)\b",
    ),
    (
        0.75,
        r"\b(?:convinced|persuaded|inspired|motivated) me\b|\bgot me thinking|\bfrom now on|\bnote to self|\bnext step"
        r"|\b(?:my|the) (?:cart|basket)\b|\bfood for thought|\b(?:it is|maybe) time (?:to|i|for)\b|\b(?:can"
        r"|could) not hurt"
        r"|\bas you (?:suggest|recommend)|\bbookmarked\b",
    ),
    (
        0.55,
        rf"\b(?:guess|so|then|ok|okay) i am {_ACTING}\b|{_START}{_ADVERBS}{_ACTING} (?:it|that|this|them|some|one"
        rf"|the)\b",
    ),
    (
        0.5,
        rf"\b{_WE} {_ADVERBS}need to \w|\bwill {_ADVERBS}be (?:a|my|on|the) .{{0,20}}(?:conversation|question|topic"
        rf"|discussion)",
    ),
    (0.6, rf"\b(?:am|are) {_ADVERBS}(?:considering|thinking (?:about|of)|leaning|tempted|looking into)\b"),
    (
        0.8,
        r"\bworth (?:a (?:try|shot|go|look|call)|\w+ing)|\b(?:give|giving) (?:it|that|this|them"
        r"|\w+(?: \w+)?) a (?:try|shot|go|whirl)",
    ),
    (
        0.8,
        r"\b(?:keep|bear)\w* (?:\w+ ){1,3}in mind|\b(?:on|to) (?:my|the) (?:\w+ )?list\b|\b(?:take|taking"
        r"|follow\w*) your (?:advice|suggestion)",
    ),
    (
        0.6,
        rf"{_START}(?:time to|off to|about to|let me) {_ACT}\b|\bam about to|\b(?:something|things?"
        rf"|lots?) (?:for me )?to (?:think about|consider|try|ask|look)",
    ),
    (0.6, rf"(?:{_START}|\bam ){_ADVERBS}{_ACTING}\b.{{0,40}}\b(?:now|today|tonight|tomorrow|asap|next|this week)"),
    (
        0.7,
        r"\bjust (?:ordered|bought|booked|called|downloaded|messaged|emailed|signed up|joined|looked|googled"
        r"|made an app)",
    ),
    (
        0.45,
        r"\b(?:good|great|excellent|brilliant|nice|smart|interesting) (?:idea|suggestion|tip|call|plan)s?\b"
        r"|\b(?:never|not) (?:even )?(?:thought?|think|considered) (?:of|about|that|to)\b|\bnoted\b",
    ),
    (
        0.25,
        r"\bgood (?:to know|point|advice|info)|\b(?:did not|never) (?:know|knew|realize|realise)|\bnever heard\b"
        r"|\bfor (?:the|your|these|this) (?:\w+ )?(?:tips?|suggestions?|advice|ideas?|recommendations?|links?)\b",
    ),
    (
        1.0,
        rf"听[你您]的|(?:按|照)着?[你您](?:说|讲|的)|(?:{_LATER})[^,]{{0,8}}(?:{_DO})(?:试|问|看|一?下)|试试"
        rf"|试一[下试]|试下",
    ),
    (
        0.7,
        r"(?:^|[, ])那[^,个种些时天次么样是你您会][^,]{0,8}?[就先还再也得吧]|(?:^|[, ])那(?:我|就|先|还是)|遵医嘱"
        r"|采纳|购物车|说[动服]|安排上|琢磨|再想想"
        r"|(?:^|[, ])(?:好的?|行吧?|好吧|嗯+|收到|明白了?|懂了|知道了|成)[, ]+[^,]{0,6}(?:先|就去|这就|再|我去|去"
        r"|马上)|我也(?:去|来|学|跟|整|弄)|一[阵段].{0,3}看",
    ),
    (
        0.9,
        rf"那(?:我们?|就|先|还是)[^,]{{0,8}}(?:{_DO})|(?:看来|看样子|可能真?)[^,]{{0,6}}(?:得|要|该|需要)|我们?(?:也"
        rf"|这就|就|先|再|马上)(?:去|来|给.{{1,3}})?(?:{_DO})[^了的]",
    ),
    (
        0.8,
        rf"(?:{_LATER})[^,]{{0,5}}(?:就|先|再|去|也)[^,]{{0,4}}(?:{_DO})|问问|查查|考虑(?:考虑|一?下)|商量"
        rf"|已经?(?:下单|挂|约)|下单了|这就|记下了|记住了",
    ),
    (0.65, rf"(?:打算|准备|决定|计划|我会|我要|我得|我想|是该|从今天|以后)[^,]{{0,8}}(?:{_DO})"),
    (0.35, r"学到了|原来|没想到|有道理|好主意|提醒|(?:办法|方法|建议|主意)(?:不错|好|挺|很)"),
    (
        0.9,
        r"\b(?:werde|werd|will|muss|sollte) ich\b|\bich (?:werde|werd)\b|\b(?:probier|versuch|frag|teste"
        r"|mach)e? ich\b|\bausprobieren",
    ),
]

SOCIAL_QUESTIONS = "|".join(
    [
        r'"[^"]{6,200}"|“[^”]{6,200}”',
        r"\bhow (?:are|have|is|was) (?:you|ya|things|everything|everyone|it going|your (?:day|week))\b[^?]*\?*",
        r"\b(?:huh|eh|ya know|is not it|is it not|i guess|lol) ?\?+",
        r"(?:^\W*|, ?|\b(?:oh|know|wait) )(?:right|you know|no|ok|okay|really|what|seriously) ?\?+",
        r"\b(?:why (?:would|should) i|where (?:are you from|do you live)|are you (?:kidding|serious))\b[^?]*\?*",
        r"[你您]是(?:哪里?人|哪儿的|卖|托|做广告)[^,?]*\?*",
        r"\b(?:who (?:knew|knows|would|cares|needs)|why (?:me|not|us|bother|oh why)|(?:is not|ain'?t) (?:it|that|this"
        r"|life)"
        r"|can you (?:believe|imagine)|what (?:is|was) the point|what (?:can|are) you (?:do|going to do)|guess what"
        r"|do not (?:we all|you (?:just )?(?:love|hate))|what the \w+|how (?:cool|crazy|great|sad|awful"
        r"|about that))\b[^?]*\?*",
        r"(?:谁说不是|可不是|还好吗|最近怎么?样|凭什么|难道|何必|谁知道|怎么就|为什么是我|有什么办法|能怎么办|是吧"
        r"|对吧|不是吗|哪有)[^,?]*\?*",
        r"(?:什么|啥|怎么|哪\p{Han}?|谁|多少)\p{Han}{0,3}[都也]|(?:没|不管|说不清)[^, ]{0,3}(?:什么|啥|怎么|多少|多久"
        r"|如何)|不(?:怎么|咋)",
        r"(?:(?:咋|怎么|为啥)(?:就|这么|那么|不|偏|总)|偏偏|是个头|有[啥什]么?(?:用|意思)|还能[咋怎干]|这不是|能不"
        r"|哪[怕懂能]|怎么说呢|老天)[^, ?]*\?*",
        r"[这那多]么|没事|几乎|[这那前好过]几",
    ]
)
_AUXILIARY = r"(?:is|are|was|were|am|do|does|did|can|could|should|would|will|has|have|had|may)"
_OPENS = r"(?:^\W*|[,;:-] ?|\b(?:and|so|but|also|thanks|ok|okay|then) )"
_WH_QUESTION = (
    rf"{_OPENS}(?:(?:what|which|how|where|when|why|who)(?: \w+){{0,3}} {_AUXILIARY} (?:not )?(?:you|your|i|it|they"
    rf"|that|the|this)|(?:what|how) about)\b"
)
_INVERTED = rf"{_OPENS}{_AUXILIARY} (?:not )?(?:you|your|i|it|that|this|there|they|these|those|the)\b"
_CHINESE_PARTICLE = r"\p{Han}(?:[吗么不]|没有?)(?:[, ]|[^\p{L}\p{N}]*$)|请问"
_CHINESE_QUESTION = (
    rf"{_CHINESE_PARTICLE}|什么|啥|怎么|咋|哪|多[少久长大高]|几[次天片个年点周]|如何|是否|有没有|是[^, ]{{1,6}}还是|"
    + "|".join(f"{verb}不{verb}" for verb in "是能会要可需用贵好行算疼痛大多该管影严")
)
QUESTION_CUES: Cues = [
    (1.0, rf"(?:{_WH_QUESTION}|{_INVERTED}|{_CHINESE_QUESTION}|^\W*(?:what|which|how|where|any)\b).*\?"),
    (0.75, r"\p{L}.*\?"),
    (
        0.7,
        rf"^\W*(?:(?:what|which|how|where|why)(?: \w+){{0,2}} {_AUXILIARY} (?:you|your|i)|(?:do|did|have|can|could"
        rf"|would|are) you)\b",
    ),
    (0.55, rf"{_WH_QUESTION}|^\W*(?:is|does|would|will|should|can) (?:it|that|this|there|i)\b"),
    (
        0.7,
        rf"{_CHINESE_PARTICLE}|求(?:个|链接|推荐|分享|告知)|想(?:问|知道|确认)|(?:发|分享|告诉|私信)我?一?下|再问"
        rf"|麻烦|好奇|疑问",
    ),
    (0.55, _CHINESE_QUESTION),
    (
        0.6,
        r"\b(?:please|pls) (?:share|send|tell|explain|let me know what)|\b(?:curious|(?:like|love|want) to (?:know"
        r"|hear)) "
        r"(?:\w+ ){0,2}(?:what|how|which|if|whether|more)|\btell me (?:more|what|how|which)|\b(?:may|can) i ask"
        r"|\bmind (?:me|my) asking",
    ),
    (0.4, r"\bwonder(?:ing)? (?:if|whether|what|how)"),
]

# A sentence that points back at what was just said, or turns to the one who said it.
POINTS_BACK = r"\b(?:that|it|this|those|these|them|one|some|so|then|you|your|das|es|du|dein\w*)\b|[这那你您]|照|听"
# Taking a matter to a clinician follows from advice even where the reply never says "doctor".
CONSULTS = (
    r"\b(?:ask|doc|dr|gp|pcp|doctors?|onc\w*|endo|\w+ologists?|surgeons?|nurses?|specialists?|pharmacists?|therapists?"
    r"|dieti[ct]ians?|consultant|clinic|app(?:ointmen)?t|second opinion|arzt|ärztin)\b|医生|大夫|主任|医院|门诊"
    r"|复[查诊]|挂.{0,3}号"
)
COMFORTS = (
    r"(?i)\b(?:good luck|best wishes|hugs?|pray\w*|thinking of you|sorry (?:to hear|for|you)|hang in there|congrat\w*"
    r"|you(?:'ve)? got this|stay strong|bless\w*|well done|gute besserung|alles gute)\b|加油|祝|抱抱|保重|恭喜|会好的"
)
# A reply that proposes something, or reports what worked for its writer.
SUGGESTS = (
    r"\b(?:try|suggest\w*|recommend\w*|advice|advise|consider|you (?:\w+ )?(?:should|could|can|might|may|need|want to"
    r"|have to)"
    r"|(?:have|did) you (?:tried|try|considered|asked|thought|looked)|(?:ask|talk (?:to|with)|call|see|tell) (?:your"
    r"|an?|the)"
    r"|i would|make sure|check|look (?:in|up|for)\w*|helped|helps|works?|worked|i (?:use|used|take|took)|maybe"
    r"|how about)\b"
    r"|建议|可以|试试|最好|应该|推荐|不妨|赶紧|记得|别|不要|去|我[用吃]的|管用|有效"
)


def respelled(sentences: pa.Array) -> pa.Array:
    return replaced(pc.utf8_lower(sentences), RESPELLINGS)


def _strongest(text: pa.Array, struck_out: str, cues: Cues) -> np.ndarray:
    rest = pc.replace_substring_regex(text, struck_out, "~")
    return np.max([weight * matches(rest, pattern) for weight, pattern in cues], axis=0)


def cue_strengths(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """For respelled sentences, the strength of a plan and that of a question."""
    question = _strongest(text, SOCIAL_QUESTIONS, QUESTION_CUES)
    return _strongest(text, FIGURES, PLAN_CUES) * (question < 1), question
