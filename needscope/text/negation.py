"""Whether a text denies the disease that it names, as in 没有高血压 or "I don't have diabetes"."""

import re

DENIED_BEFORE = re.compile(
    r"""(?:
      (?:(?<!有)没有?|(?<![有毫])无|未见|未|(?<![是可岂])不是|并非|否认|不像|不算|(?<![不能待何么要需以])排除)
      (?:发现|查出|检查出|患有?|得过?|有|过|了|任何|什么|明显的?|家族|其他|其它)*
    | \b(?:no|not|never|without|nor|neither|(?:do|does|did|is|was|are|have|has)n'?t|negative\ for|ruled\ out|denies)
      (?:\ (?:have|had|has|got|been|a|an|any|the|actually|even|yet|technically|officially|diagnosed|with|known
            |family|history|hx|signs?|evidence|of|prior|previous|suffer|from))*\ ?
    | \bnon[ -]?
    | \b(?:kein(?:e[nmr]?)?|ohne|nicht|nie)(?:\ (?:an|unter|einen?|hinweis|anzeichen|auf|für))*\ ?
    )$""",
    re.VERBOSE,
)
DENIED_AFTER = re.compile(
    r"(?:抗体|检测|检查|结果|是|为|呈|均|都)*(?:阴性|已经?排除|被排除)|也?没有[,。]"
    r"|(?: (?:was|were|is|has|been|test|tests|came|back))* (?:ruled out|negative)\b|(?: wurde| ist)? ausgeschlossen"
)
# 不是冠心病吧 and "it is not diabetes?" ask, and deny nothing.
ASKED = re.compile(r"[吗吧么嘛]| ?\?")
LIST_JOINT = re.compile(r"[、/和及或与 ]*|,? (?:or|nor|oder|noch) ")


def is_denied(text: str, start: int, end: int, last_denied_end: int | None) -> bool:
    """`text` is in lower case. A denial runs on through a list: 没有高血压、糖尿病."""
    if last_denied_end is not None and LIST_JOINT.fullmatch(text, last_denied_end, start):
        return True
    if DENIED_AFTER.match(text, end):
        return True
    before = DENIED_BEFORE.search(text, max(0, start - 40), start)
    return bool(before) and not ASKED.match(text, end)
