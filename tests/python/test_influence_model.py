"""The default influence model, on model-written exchanges that are not among its examples."""

from itertools import product

import numpy as np
import pyarrow as pa
import pytest

from needscope.influence.acts import ActReader
from needscope.influence.model import InfluenceModel
from needscope.influence.scoring import score_exchanges
from needscope.influence.sentences import Sentences
from needscope.influence.validation import cross_validate, default_methods
from needscope.learning.storage import load_model, save_model
from needscope.text.tokenizer import Tokenizer
from needscope.workspace import read_seed

TOKENIZER = Tokenizer(
    [{"kind": "segmenter", "term": "rjieba", "value": ""}]
    + [{"kind": "stop_word", "term": row["word"], "value": row["language"]} for row in read_seed("stop_words")]
)
THREADS = {
    "en": (
        "Tamoxifen gives me dreadful hot flushes. What helps?",
        "You could try venlafaxine for the hot flushes. Acupuncture helped me too.",
    ),
    "zh": ("吃他莫昔芬潮热很厉害,怎么办?", "潮热可以试试文拉法辛,我做针灸也有效果。"),
}


def exchanges(responses, language="en", reply=None, **labels):
    opener, usual_reply = THREADS[language]
    rows = []
    for number, response in enumerate(responses):
        row = {"source": "s", "post_id": str(number), "language": language, "is_triple": True}
        row |= dict.fromkeys(["thread_key", "wording_hash"], str(number // 2))
        for prefix, text in (("opener_", opener), ("parent_", reply or usual_reply), ("", response)):
            row |= {f"{prefix}text": text, f"{prefix}tokens": TOKENIZER.tokens(text, language)}
        rows.append(row)
    table = pa.Table.from_pylist(rows)
    for column in ("is_influence", "is_relevant"):
        table = table.append_column(column, pa.array(labels.get(column, [None] * len(rows)), pa.bool_()))
    return table


@pytest.fixture(scope="module")
def reader():
    return ActReader().fit(read_seed("response_examples"))


def scores(reader, table, training=None):
    model = InfluenceModel(reader).fit(table if training is None else training, TOKENIZER)
    return score_exchanges(model, table, TOKENIZER).to_pylist()


@pytest.mark.parametrize(
    ("language", "response", "is_influence"),
    [
        ("en", "I'll ask my oncologist.", True),
        ("en", "thx, gonna look into acupuncture", True),
        ("en", "Will do!", True),
        ("en", "What dose of venlafaxine were you on?", True),
        ("en", "how long did that take to work", True),
        ("en", "I will tell you, I hated it.", False),
        ("en", "No way I'm going to try acupuncture.", False),
        ("en", "Why would I ask my doctor? He is useless.", False),
        ("en", "My husband will ask his doctor about venlafaxine.", True),
        ("en", "so acupuncture is ok?", True),
        ("en", "I would worry about it.", False),
        ("en", "Thank you so much, I will keep you in my prayers.", False),
        ("en", "I'm not going to try acupuncture.", False),
        ("en", "I tried venlafaxine last year.", False),
        ("en", "Isn't it awful? How are you doing?", False),
        ("en", "Tomorrow I'm going to buy a lawnmower and paint the garden fence.", False),
        ("zh", "好的,下周复诊我问问医生能不能开文拉法辛。", True),
        ("zh", "针灸要做多久才见效", True),
        ("zh", "那我也去试试针灸", True),
        ("zh", "谢谢你,祝你早日康复。", False),
        ("zh", "针灸我早就试过了,没什么用。", False),
        ("zh", "谁说不是呢,一切都会好的。", False),
    ],
)
def test_with_no_labels_only_an_intention_or_a_question_about_the_reply_counts(
    reader, language, response, is_influence
):
    (score,) = scores(reader, exchanges([response], language))
    assert (score["influence"] > 0.5) == is_influence


def test_the_evidence_is_the_sentence_about_the_reply_and_not_another_plan(reader):
    response = "Thanks! I'll buy a lawnmower for the garden fence.I'll ask Dr. Who about venlafaxine. Bye for now."
    (score,) = scores(reader, exchanges([response]))
    assert (score["evidence"], score["evidence_kind"]) == ("I'll ask Dr. Who about venlafaxine.", "plan")


def test_a_reply_that_only_comforts_influences_less(reader):
    (advised,) = scores(reader, exchanges(["I'll give it a try."]))
    (comforted,) = scores(reader, exchanges(["I'll give it a try."], reply="Good luck, thinking of you."))
    assert comforted["influence"] < 0.5 < advised["influence"]


def test_a_post_without_words_is_scored(reader):
    table = exchanges(["Thanks", "", "👍", "???"])
    assert all(score["influence"] < 0.5 for score in scores(reader, table, training=table.slice(0, 0)))


class TestWithLabels:
    """On this made-up forum, "duly pocketed" is how members say that they will act."""

    ENDINGS = ("friend", "mate", "dear", "pal", "chum", "love", "buddy", "neighbour", "sister", "brother")
    RESPONSES = tuple(f"{opening}, {end}" for end, opening in product(ENDINGS * 4, ("Duly pocketed", "Cheers")))
    TRUTH = (True, False) * 40

    def test_labels_teach_a_wording_that_no_cue_knows(self, reader, tmp_path):
        new = exchanges(["Duly pocketed.", "Cheers."])
        assert scores(reader, new)[0]["influence"] < 0.5
        model = InfluenceModel(reader).fit(exchanges(self.RESPONSES, is_influence=self.TRUTH), TOKENIZER)
        learned = score_exchanges(model, new, TOKENIZER)
        assert [value > 0.5 for value in learned["influence"].to_pylist()] == [True, False]
        save_model(model, tmp_path / "model.npz")
        assert score_exchanges(load_model(tmp_path / "model.npz"), new, TOKENIZER) == learned

    def test_relevance_is_learned_and_its_labels_are_no_input(self, reader):
        training = exchanges(self.RESPONSES, is_relevant=[not label for label in self.TRUTH])
        pocketed, cheers = scores(reader, exchanges(["Duly pocketed.", "Cheers."]), training)
        assert pocketed["relevance"] < 0.5 < cheers["relevance"]
        labelled = exchanges(["Duly pocketed.", "Cheers."], is_relevant=[True, False])
        assert scores(reader, labelled, training) == [pocketed, cheers]

    @pytest.mark.parametrize("no_count", [0, 1, 5])
    def test_a_user_who_marks_mostly_influences_does_not_make_thanks_one(self, reader, no_count):
        plans = [f"I'll try acupuncture, {end}" for end in self.ENDINGS * 10] + ["Okay, fine"] * 5
        picked = exchanges(plans + ["I hated it"] * no_count, is_influence=[True] * 105 + [False] * no_count)
        assert scores(reader, exchanges(["Thanks."]), picked)[0]["influence"] < 0.3

    def test_folds_keep_threads_whole_and_hide_the_labels(self, reader):
        def spy(fold):
            held_out = fold.held_out["influence"]
            assert not set(held_out["thread_key"].to_pylist()) & set(fold.training["thread_key"].to_pylist())
            assert not {"is_influence", "is_relevant"} & set(held_out.column_names)
            return default_methods(reader, TOKENIZER, "final")(fold)

        rows = list(cross_validate(exchanges(self.RESPONSES, is_influence=self.TRUTH), spy, 0))
        assert sorted(int(row["post_id"]) for row in rows if row["model"] == "final") == list(range(80))


def test_sentences_end_at_stops_but_not_in_numbers_or_titles():
    sentences = Sentences.of(
        pa.chunked_array([["Took 2.5 mg... Dr. Li agreed.Why?\nNo idea", "", "好的。贵吗 我去问问"]])
    )
    assert sentences.text.to_pylist() == [
        *["Took 2.5 mg...", "Dr. Li agreed.", "Why?", "No idea"],
        *["", "好的。", "贵吗", "我去问问"],
    ]
    assert sentences.best(np.array([0, 2, 2, 1, 0, 0, 0, 3])).tolist() == [1, 4, 7]
