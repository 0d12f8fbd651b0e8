import json
import shutil
import subprocess
import sys

import pytest

POSTS = "id,body\n1,My knee hurts when I climb stairs\n2,Which inhaler is best for asthma\n"
OTHERS = "id,body\n1,孩子发烧三天了\n2,乙肝会传染吗\n"


def bodies(home):
    return dict(home.rows("select post_id, body from raw.posts"))


def test_importing_twice_adds_nothing(home, capsys):
    text = "author,body\nann_1,Thanks\nann_1,Thanks\n,\nann_1,too,many\n"
    home.load(text)
    assert home.load(text) == 0
    assert "2 unchanged" in capsys.readouterr().out
    assert home.column("select body from raw.posts") == ["Thanks", "Thanks"]
    assert home.column("select count(*) from raw.rejected_rows") == [1]
    assert len(list((home.root / "landing").iterdir())) == 1


def test_an_edit_replaces_the_post_and_keeps_the_fields_that_its_file_lacks(home):
    home.load("id,thread_id,board,body\n1,t,knees,My knee hurts on stairs\n")
    home.load("id,body\n1,My left knee hurts on stairs\n", name="edits.csv")
    assert home.rows("select thread_id, board, body from raw.posts") == [("t", "knees", "My left knee hurts on stairs")]


def test_two_files_that_both_count_from_one_are_refused(home, capsys):
    home.load(POSTS)
    before = bodies(home)
    assert home.load(OTHERS, name="others.csv") == 1
    assert "--id-prefix" in capsys.readouterr().err
    assert bodies(home) == before

    assert home.load(OTHERS, "--id-prefix", "zh-", name="others.csv") == 0
    assert bodies(home).keys() == {"1", "2", "zh-1", "zh-2"}
    assert home.load(OTHERS, "--replace", name="others.csv") == 0
    assert bodies(home)["1"] == "孩子发烧三天了"


def test_bad_rows_are_kept_with_their_reasons_and_counted(home, capsys):
    rows = [["id", "board", "body"], [1, "a", "fine"], [2, "a", "x", "y"], ["", "a", ""], [1, "a", "unrelated words"]]
    assert home.load([*rows, [3, "a", "x" * 1_000_001]]) == 0
    assert "rejected: 4" in capsys.readouterr().out
    assert bodies(home) == {"1": "fine"}
    rejected = home.rows("select row_number, reason, cells from raw.rejected_rows order by 1")
    assert [row[0] for row in rejected] == [3, 4, 5, 6]
    for (_, reason, _), words in zip(rejected, ["4 cells", "neither text", "same id", "longer than"], strict=True):
        assert words in reason
    assert json.loads(rejected[0][2]) == ["2", "a", "x", "y"]


def test_threads_follow_from_parents_across_imports(home):
    home.load("id,parent_id,body\nb,a,reply\na,0,opener\nx,gone,orphan\n")
    home.load("id,parent_id,body\nc,b,later reply\np,q,circle\nq,p,circle too\n")
    threads = dict(home.rows("select post_id, thread_id from raw.posts"))
    assert threads == {"a": "a", "b": "a", "c": "a", "x": "gone", "p": "p", "q": "p"}


def test_an_answer_in_the_row_becomes_a_reply(home):
    home.load("thread_id,question,answer\n7,Is it catching?,No\n7,Is it catching?,Rarely\n8,Will it heal?,\n")
    query = (
        "select parent.body, reply.body from raw.posts reply join raw.posts parent on reply.parent_id = parent.post_id"
    )
    assert sorted(home.rows(query)) == [("Is it catching?", "No"), ("Is it catching?", "Rarely")]
    assert home.column("select count(*) from raw.posts") == [4]


def test_a_triple_in_one_row_puts_each_label_on_its_own_post(home):
    flags = ["--map", "body=a", "--map", "answer=b", "--map", "response=c"]
    home.load("a,b,c,x,y\nask,tip,will try,1,0\n", *flags, "--label", "influence=x", "--label", "relevant=y")
    labels = home.rows("select task, body, label from raw.labels join raw.posts using (post_id) order by 1")
    assert labels == [("influence", "will try", "yes"), ("relevant", "tip", "no")]
    authors = dict(home.rows("select body, author_key from raw.posts"))
    assert authors["ask"] == authors["will try"] != authors["tip"]


def test_two_columns_of_relevance_are_for_the_answer_and_the_response(home, capsys):
    table = "body,answer,response,ab,bc\nask,tip,thanks,１,0\nask again,hint,,-1.0,1\n"
    home.load(table, "--label", "relevant=ab,bc")
    labels = home.rows("select body, label from raw.labels join raw.posts using (post_id) order by 1")
    assert labels == [("thanks", "no"), ("tip", "yes")]
    assert "row 3: label not used: relevant is about the response, and the row has none" in capsys.readouterr().out
    assert home.load(table, "--label", "influence=ab,bc") == 1
    assert "influence takes one column" in capsys.readouterr().err


def test_a_bots_name_becomes_its_role(home):
    names = ["AutoModerator", "RemindMeBot", "dose_bot", "diabetes-ModTeam", "Talbot", "robotics_fan"]
    home.load([["author", "body"], *([name, "text"] for name in names)])
    assert home.column("select author_role from raw.posts order by position") == [*["bot"] * 4, None, None]


def test_other_columns_become_attributes(home):
    home.load("body,likes,回复\nhello,3,12\n")
    assert json.loads(*home.column("select attributes from raw.posts")) == {"likes": "3", "回复": "12"}


def test_a_batch_waits_while_the_warehouse_is_in_use(home, capsys):
    home.load(POSTS)
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", hold, home.root / "warehouse.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert home.load("id,body\n3,third\n") == 0
        holder.communicate(b"\n")
    assert "warehouse is in use" in capsys.readouterr().out
    assert len(bodies(home)) == 2
    home.load("id,body\n4,fourth\n")
    assert len(bodies(home)) == 4


def test_the_warehouse_follows_the_landing_folder(home):
    home.load(POSTS)
    home.load("id,body\n3,a mistake\n")
    shutil.rmtree(home.root / "landing" / "00000002")
    home.load("id,body\n4,fourth\n")
    assert bodies(home).keys() == {"1", "2", "4"}
    (home.root / "warehouse.duckdb").unlink()
    home.load(POSTS)
    assert bodies(home).keys() == {"1", "2", "4"}


def test_a_batch_from_a_newer_version_is_refused(home, capsys):
    home.load(POSTS)
    manifest = home.root / "landing" / "00000001" / "batch.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    assert home.load(POSTS) == 1
    assert "newer needscope" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("taks: {}", "taks: there is no such setting"),
        ("tasks: {a: {parent: b}}", "the parent b of a is not a task"),
        ("tasks: {a: {parent: b}, b: {parent: a}}", "run in a circle"),
        ("tasks: {Need: {}}", "need is a built-in task"),
        ("text: {segmenter: pkuseg}", "text.segmenter"),
        ("tasks: [", "not valid YAML"),
    ],
)
def test_a_wrong_setting_is_named(home, capsys, settings, message):
    home.configure(settings)
    assert home.load(POSTS) == 1
    assert message in capsys.readouterr().err


def test_sql_is_read_only_and_its_csv_holds_no_formula(home, capsys):
    home.load([["body"], ["=HYPERLINK(1)"]])
    capsys.readouterr()
    assert home.run("sql", "select body, -1 as n from raw.posts", "--format", "csv") == 0
    assert capsys.readouterr().out == "body,n\n'=HYPERLINK(1),-1\n"
    assert home.run("sql", "select body from raw.posts", "--format", "json") == 0
    assert json.loads(capsys.readouterr().out) == {"body": "=HYPERLINK(1)"}
    assert home.run("sql", "delete from raw.posts") == 1
    assert "read-only" in capsys.readouterr().err
