"""Reply trees and triples, built from imported threads."""

import pytest

HEADER = ["post_id", "thread_id", "parent_id", "author", "body"]
FLAT = [
    ["a", "t", "", "ann_1", "My feet burn at night. What helps?"],
    ["b1", "t", "", "bo_22", "Capsaicin cream from the pharmacy calmed mine within a week."],
    ["b2", "t", "", "cy_33", "Have your vitamin levels checked, since metformin can lower them."],
    ["b3", "t", "", "di_44", "Sorry to hear that. Cotton socks made a difference for me."],
    ["wording", "t", "", "ann_1", "Where do I get capsaicin cream? Does any pharmacy have it?"],
    ["mention", "t", "", "ann_1", "@cy_33 good idea, thanks"],
    ["quotation", "t", "", "ed_55", "> Cotton socks made a difference for me.\n\nWool is even better."],
    ["given", "t", "b1", "fi_66", "Cotton socks did nothing, says di_44's neighbour."],
]
FLAT_CHINESE = [
    ["甲", "题", "", "小林", "晚上腿抽筋怎么办？"],
    ["乙", "题", "", "老周", "可以试试补充钙片，睡前吃。"],
    ["丙", "题", "", "阿梅", "注意保暖，多泡脚。"],
    ["丁", "题", "", "小林", "钙片要吃多久？睡前吃几片？"],
]
FAULTY = [
    ["x", "u", "", "ann_1", "Is a cough usual on ramipril?"],
    ["elsewhere", "u", "b1", "ann_1", "Its parent is in another thread."],
    ["itself", "u", "itself", "bo_22", "Its own parent."],
    ["removed", "u", "x", "", "[removed]"],
    ["to_removed", "u", "removed", "ann_1", "Thank you."],
    ["link", "u", "x", "bo_22", "https://example.org/cough"],
    ["to_link", "u", "link", "ann_1", "I will read that."],
]


@pytest.fixture(scope="module")
def built(module_home):
    module_home.load([HEADER, *FLAT, *FLAT_CHINESE, *FAULTY])
    module_home.build("--select", "+thread_triples", "+reply_trees")
    return module_home


def test_a_missing_parent_is_inferred_and_a_given_one_is_kept(built):
    rows = built.rows("select post_id, parent_id, inferred_from from marts.reply_trees where thread_id != 'u'")
    assert {row[0]: row[1:] for row in rows if row[2] != "opening post" and row[1]} == {
        "wording": ("b1", "order and wording"),
        "mention": ("b2", "mention"),
        "quotation": ("b3", "quotation"),
        "given": ("b1", None),
        "丁": ("乙", "order and wording"),
    }


def test_faulty_links_are_flagged(built):
    def flagged(flag):
        return built.column(f"select post_id from marts.reply_trees where {flag}")

    assert flagged("is_orphan") == ["elsewhere"]
    assert flagged("is_in_cycle") == flagged("is_reply_to_self") == ["itself"]
    assert flagged("is_blank") == flagged("is_author_unknown") == ["removed"]


def test_triples_say_whether_they_rest_on_an_inferred_link(built):
    assert built.rows("select reply_post_id, response_post_id, is_inferred from marts.thread_triples order by 1") == [
        ("b1", "wording", True),
        ("b2", "mention", True),
        ("link", "to_link", False),
        ("乙", "丁", True),
    ]
