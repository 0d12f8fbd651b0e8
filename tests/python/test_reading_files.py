import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

CLEAN = 'post_id,posted_at,body\n007,2020-03-04,"血压高, 怎么办？"\n8,2020-03-25,"第一行\n第二行"\n'
EXPECTED = [("007", datetime(2020, 3, 4), "血压高, 怎么办？"), ("8", datetime(2020, 3, 25), "第一行\n第二行")]
RECORDS = [{"post_id": post_id, "posted_at": str(time), "body": body} for post_id, time, body in EXPECTED]


def posts(home):
    return home.rows("select post_id, posted_at, body from raw.posts order by position")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-be"])
def test_any_usual_encoding_gives_the_same_rows(home, encoding):
    assert home.run("import", home.write("posts.csv", CLEAN, encoding), "--source", "forum") == 0
    assert posts(home) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("crlf.csv", CLEAN.replace("\n", "\r\n")),
        ("titled.csv", "论坛导出\n导出时间,2020\n\n" + CLEAN + "\n,,\n"),
        ("case.csv", CLEAN.replace("post_id,posted_at,body", " Post ID ,POSTED_AT,Body")),
        ("chinese.csv", CLEAN.replace("post_id,posted_at,body", "编号,发布时间,内容")),
        ("semicolons.csv", 'id;date;text\n007;04.03.2020;血压高, 怎么办？\n8;25.03.2020;"第一行\n第二行"\n'),
        ("hint.csv", 'sep=|\nid|date|text\n007|3/4/2020|血压高, 怎么办？\n8|3/25/2020|"第一行\n第二行"\n'),
        ("tabs.tsv", 'id\tdate\ttext\n007\t2020年3月4日\t血压高, 怎么办？\n8\t43915\t"第一行\n第二行"\n'),
        ("joined.csv", CLEAN.replace("8,2020", "post_id,posted_at,body\n8,2020")),
        ("list.json", json.dumps(RECORDS)),
        ("wrapped.json", json.dumps({"count": 2, "posts": RECORDS})),
        ("lines.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("lines.json", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(home, name, text):
    assert home.load(text, name=name) == 0
    assert posts(home) == EXPECTED


def test_parquet_gives_the_same_rows(home):
    pq.write_table(pa.Table.from_pylist(RECORDS), home.files / "posts.parquet")
    assert home.run("import", home.files / "posts.parquet", "--source", "forum") == 0
    assert posts(home) == EXPECTED


def test_a_workbook_keeps_its_dates_and_whole_numbers(home, capsys):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on this export"])
    sheet = workbook.create_sheet("Posts")
    for row in (["Forum export"], [], ["ID", "Date", "Text"], EXPECTED[0], [8, *EXPECTED[1][1:]]):
        sheet.append(row)
    workbook.save(path := home.files / "posts.xlsx")
    assert home.run("import", path, "--source", "forum") == 0
    assert posts(home) == EXPECTED

    workbook.copy_worksheet(sheet)
    workbook.save(path)
    assert home.run("import", path, "--source", "forum") == 1
    assert "--sheet" in capsys.readouterr().err


@pytest.mark.parametrize("header", ["", "users_data\n", "内容\n"])
def test_a_list_of_posts_is_not_split_at_its_commas(home, header):
    lines = ["I have asthma, what now?", "No commas here", '"Normal" they said, twice, but it hurts']
    assert home.load(header + "\n".join(lines), name="posts.txt") == 0
    assert home.column("select body from raw.posts order by position") == lines


def test_a_stray_quote_swallows_no_rows(home):
    assert home.load('id,body\n1,"never closed\n2,second\n3,"third, quoted"\n') == 0
    assert home.column("select body from raw.posts order by position") == ['"never closed', "second", "third, quoted"]


def test_a_table_without_a_header_has_numbered_columns(home):
    text = "A\tRash\tIt itches\nB\tCough\tIt is dry\n"
    assert home.load(text, "--no-header", "--map", "title=2", "--map", "body=3", "--label", "kind=1") == 0
    query = "select label, title, body from raw.posts join raw.labels using (post_id) order by 1"
    assert home.rows(query) == [("A", "Rash", "It itches"), ("B", "Cough", "It is dry")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "编号,留言内容2\n1,头疼怎么办\n", "(found: 编号, 留言内容2). Add --map body=留言内容2."),
        ("a.csv", "body,date\nhello,03/04/2020\n", "row 2: 03/04/2020 can be read day first or month first"),
        ("a.csv", "body,Body\na,b\n", "columns 1 and 2 could each be body"),
        ("a.csv", "", "holds no rows"),
        ("a.csv", "id,body\n", "holds no rows"),
        ("a.json", '[{"body": "a"},\n{"body": ]', "line 2: not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", "id,body", "not a workbook"),
        ("a.parquet", "id,body", "not a Parquet file"),
    ],
)
def test_an_unusable_file_gets_a_message_and_imports_nothing(home, capsys, name, text, message):
    good = home.write("good.csv", CLEAN)
    assert home.run("import", good, home.write(name, text), "--source", "forum") == 1
    assert message in capsys.readouterr().err
    assert not list((home.root / "landing").iterdir())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2020年3月4日 下午3:05", datetime(2020, 3, 4, 15, 5)),
        ("２０２０年３月４日 9时30分", datetime(2020, 3, 4, 9, 30)),
        ("2020/3/4 9:05", datetime(2020, 3, 4, 9, 5)),
        ("2020-03-04T08:00:00+08:00", datetime(2020, 3, 4)),
        ("4 Mar 2020 08:00 GMT+8", datetime(2020, 3, 4)),
        ("March 4, 2020 at 3:05 PM", datetime(2020, 3, 4, 15, 5)),
        ("4. März 2020 um 15:05 Uhr", datetime(2020, 3, 4, 15, 5)),
        ("20200304", datetime(2020, 3, 4)),
        ("43894.5", datetime(2020, 3, 4, 12)),
        ("1583280000", datetime(2020, 3, 4)),
        ("1583280000000", datetime(2020, 3, 4)),
        ("March 4", None),
        ("2020-02-30", None),
        ("昨天", None),
    ],
)
def test_a_date_is_read_or_else_kept_as_text(home, text, expected):
    assert home.load([["body", "date"], ["hello", text]]) == 0
    assert home.rows("select posted_at, posted_at_text from raw.posts") == [(expected, None if expected else text)]


def test_the_date_order_can_be_given(home):
    assert home.load("body,date\nhello,03/04/2020\n", "--date-order", "dmy") == 0
    assert home.column("select posted_at from raw.posts") == [datetime(2020, 4, 3)]


def test_merged_cells_hold_for_each_of_their_rows_and_a_total_is_no_post(home):
    workbook = openpyxl.Workbook()
    for row in (["id", "thread_id", "body"], [1, "t", "first"], [2, None, "second"], ["Total", 2, None]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.save(path := home.files / "posts.xlsx")
    assert home.run("import", path, "--source", "forum") == 0
    assert home.rows("select post_id, thread_id from raw.posts order by 1") == [("1", "t"), ("2", "t")]
    assert home.column("select reason from raw.rejected_rows") == ["the row is a total"]


def test_a_first_line_that_is_a_post_is_not_offered_as_a_column(home, capsys):
    assert home.load("I have asthma, what helps?\nIs gout inherited, or not?\n", name="lines.txt") == 1
    assert "--delimiter none" in capsys.readouterr().err
