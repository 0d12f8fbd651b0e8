import json

import pyarrow.parquet as pq
import pytest

from needscope.intake.privacy import Privacy
from needscope.intake.pseudonyms import Key


def masked(text):
    return Privacy(Key(b"test"), "forum", keep_author_names=False).masked(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("邮箱abc.d@example.com谢谢", "邮箱[email]谢谢"),
        ("电话１３８１２３４５６７８，谢谢", "电话[phone]，谢谢"),
        ("打138-1234-5678或010-12345678", "打[phone]或[phone]"),
        ("call (212) 555-0147 or +44 20 7946 0958.", "call [phone] or [phone]."),
        ("text me at 2125550147", "text me at [phone]"),
        ("身份证11010519491231002X，QQ：123456789", "身份证[id]，QQ：[contact]"),
        ("07700 900124, 4155550133, 0412 345 678", "[phone], [phone], [phone]"),
        ("06 12 34 56 78 or 415–555–0188", "[phone] or [phone]"),
        ("anna [at] example [dot] com, jürgen.müller@example.de", "[email], [email]"),
        ("anna&#64;example.com, john\\_doe@example.com", "[email], [email]"),
        ("415&nbsp;555&nbsp;0145 or <b>138</b>12345678", "[phone] or [phone]"),
        ("SSN 123-45-6789", "SSN [id]"),
        ("Hi Oluwaseun, try it. Thanks,\nMarta Novak", "Hi [name], try it. Thanks,\n[name]"),
        (
            "Linda, I agree. thanks john. Good luck with it. Sue",
            "[name], I agree. thanks [name]. Good luck with it. [name]",
        ),
        ("My name is Priyanka and I am 40", "My name is [name] and I am 40"),
        ("王建国主任您好，我叫李小明，今年40岁", "[name]主任您好，我叫[name]，今年40岁"),
    ],
)
def test_contacts_and_names_are_masked(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Metformin 500-1000 mg, then 250 500 1000 mg",
        "BP 120/80, A1c 6.5 on 2020-03-04 at 10:30, then 04.03.2020",
        "readings were 210 185 1500 and 140-150-1600",
        "HBV DNA 13500000000 copies, 白细胞 10.5×10^9/L, 0.12345678",
        "Hi All, thanks everyone! Hello Doctor, I eat @ 7pm or @7pm",
        "Thanks Metformin",
        "<b>Viral load</b> was 2500000000 &amp; fell",
        "医生您好，高血压医生说没事，谢谢医生",
    ],
)
def test_doses_dates_values_and_ordinary_words_are_left_alone(text):
    assert masked(text) == text


def test_an_author_has_one_pseudonym_also_where_mentioned(home):
    header = ["id", "thread_id", "author", "body"]
    home.load(
        [header, [1, 1, "Sunny Hill", "First"], [2, 1, "小白兔", "sunny hill is right"], [3, 1, "[deleted]", "x"]]
    )
    home.load([header, [4, 1, "third_3", "同意小白兔的看法 and Sunny Hill"], [5, 5, "z", "ask @THIRD_3 or u/third_3"]])
    keys = dict(home.rows("select post_id, author_key from raw.posts"))
    bodies = dict(home.rows("select post_id, body from raw.posts"))
    assert keys["3"] is None
    assert bodies["2"] == f"{keys['1']} is right"
    assert bodies["4"] == f"同意{keys['2']}的看法 and {keys['1']}"
    assert bodies["5"] == f"ask @{keys['4']} or u/{keys['4']}"


def test_nothing_private_lands_even_from_attributes_and_rejected_rows(home):
    home.load(
        "body,author,E-Mail,real name\nmail a@b.org,qwerty_1,zz@y.org,Zed Quux\nsplit, text,qwerty_2,n,Zed Quux\n"
    )
    home.load('{"body": "fine"}\n{"author": "qwerty_3", "body": "13812345678 cut of', name="posts.jsonl")
    landed = json.dumps([pq.read_table(path).to_pylist() for path in home.root.glob("landing/*/*.parquet")])
    assert "split" in landed
    assert "cut of" in landed
    for secret in ("a@b.org", "qwerty", "zz@y", "Quux", "13812345678"):
        assert secret not in landed


def test_an_operator_may_keep_author_names(home):
    home.configure("privacy: {keep_author_names: true}")
    home.load("author,body\nann_1,ask @bob_22 on 13812345678\n")
    assert home.rows("select author_key, body from raw.posts") == [("ann_1", "ask @bob_22 on [phone]")]


def test_a_missing_or_different_key_is_an_error_and_never_replaced(home, capsys):
    home.load("body\nhello\n")
    key = home.root / "pseudonym.key"
    assert key.stat().st_mode & 0o077 == 0
    key.unlink()
    assert home.load("body\nagain\n") == 1
    assert "is missing" in capsys.readouterr().err
    assert not key.exists()
    key.write_text("0" * 64)
    assert home.load("body\nagain\n") == 1
    assert "not the key" in capsys.readouterr().err


def test_people_and_contacts_in_other_columns_and_nested_lists_are_hidden(home):
    record = {
        "body": "Which dose?",
        "author": "Marguerite Okafor",
        "note": "seen by Marguerite Okafor",
        "reply_to_user": "Tobias Wrenfield",
        "mobile_no": "98765",
        "患者": "男，45岁",
        "likes": [{"name": "Cressida Vane", "phone": "5550112"}],
    }
    home.load(json.dumps([record]), name="posts.json")
    [attributes] = home.column("select attributes from raw.posts")
    assert "45岁" in attributes
    for private in ("Okafor", "Wrenfield", "98765", "Cressida", "5550112"):
        assert private not in attributes


def test_a_member_named_like_a_word_does_not_erase_that_word(home):
    rows = [[1, "Instincts", "x"], [1, "Mr_Quill", "Trust your instincts. Thanks instincts, and so says Mr Quill here"]]
    home.load([["thread_id", "author", "body"], *rows])
    body = home.column("select body from raw.posts order by position")[1]
    assert body.startswith("Trust your instincts. Thanks u_")
    assert "Quill" not in body
