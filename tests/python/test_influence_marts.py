"""Influence and outcomes, built from imported threads."""

import numpy as np
import pytest

HEADER = ["post_id", "thread_id", "parent_id", "author", "author_role", "posted_at", "body"]
CANNED = "Welcome to our community! Remember that nothing written here replaces the advice of your own physician."


def thread(name, opener, *replies, asker="ann_1"):
    """Each reply is (parent's number, author, text) or that and a role. Posts are ten minutes apart."""
    posts = [(None, asker, opener), *replies]
    rows = []
    for number, (parent, author, text, *role) in enumerate(posts):
        parent_id, time = "" if parent is None else f"{name}{parent}", f"2024-03-01 {10 + number // 6}:{number % 6}0"
        rows.append([f"{name}{number}", name, parent_id, author, "".join(role), time, text])
    return rows


FORUM = [
    *thread(
        "taken",
        "Should I switch from metformin to gliclazide for my diabetes? It upsets my stomach.",
        (0, "AutoModerator", "Try the wiki on metformin first."),
        (0, "bo_22", "Try the slow release metformin first. It settled my stomach."),
        (2, "ann_1", "Thank you. I'll ask my doctor about the slow release version."),
        (0, "cy_33", "Sorry to hear that."),
        (4, "ann_1", "Thanks. I will tell you, I hated last week."),
        (1, "ann_1", "I'll try the wiki on metformin."),
    ),
    *thread("thanked", "What causes gout?", (0, "bo_22", "Uric acid builds up."), (1, "ann_1", "Thanks.")),
    *thread(
        "silent", "What causes asthma?", (0, "ann_1", "Bump"), (0, "mod_9", "Allergy, say the guidelines.", "moderator")
    ),
    *thread("resent", "What causes asthma?"),
    *thread(
        "ignored",
        "What causes migraine?",
        (0, "mod_9", "Your post has been moved to the headache board.", "moderator"),
        (0, "helper", "See the FAQ. I am a bot, and this action was performed automatically."),
        (0, "", "[ Removed by Reddit ]"),
        (0, "ann_1", "Anyone?"),
    ),
    *thread("nameless", "What causes eczema?", (0, "bo_22", "Dry skin."), asker=""),
    *thread("news", "Good news, I finally finished chemo. Thank you all!", (0, "bo_22", "Well done!")),
    *thread(
        "zh",
        "高血压吃硝苯地平脚肿，要不要换药？",
        (0, "老周", "建议换成缬沙坦，我换了以后脚就不肿了。"),
        (1, "小林", "谢谢。那我明天去问问医生能不能换缬沙坦。"),
        asker="小林",
    ),
    *(row for n in "abcde" for row in thread(f"greeted_{n}", f"Is diet {n} safe with gout?", (0, "greeter", CANNED))),
]
# Ann was influenced by Bo twice and by Cy once, Bo by Cy, and Cy by Ann.
EDGES = [("ann_1", "bo_22"), ("ann_1", "bo_22"), ("ann_1", "cy_33"), ("bo_22", "cy_33"), ("cy_33", "ann_1")]
CIRCLE = [
    row
    for number, (asker, replier) in enumerate(EDGES)
    for row in thread(f"c{number}_", f"What helps pain {number}?", (0, replier, "Rest."), (1, asker, "Ok"), asker=asker)
]
STYLES = [
    row
    for number in range(12)
    for row in thread(
        f"s{number}_",
        f"What helps cramp {number}?",
        (0, f"member_{number}", "For me it was magnesium." if number % 2 else "Everybody knows it was magnesium."),
        (1, "ann_1", "Ok"),
    )
]


@pytest.fixture(scope="module")
def built(module_home):
    home = module_home
    home.configure("privacy: {keep_author_names: true}")
    for source, rows in {"forum": FORUM, "circle": CIRCLE, "styles": STYLES}.items():
        home.load([HEADER, *rows], source=source)
    home.load(
        "body,answer,num_comments\nWhat causes gout?,Uric acid.,1\nWhat causes acne?,,0\nWhat causes piles?,,3\n",
        source="pairs",
    )
    home.load("body\nWhat causes gout?\n", source="questions")
    header = ["post_id", "task", "label"]
    home.label([header, *([f"c{number}_2", "influence", "yes"] for number in range(5))], source="circle")
    home.label([header, *([f"s{number}_2", "influence", number % 2] for number in range(12))], source="styles")
    home.label([header, ["thanked1", "influence", "yes"]])
    home.label([header, *([f"s{number}_0", "decision", "yes"] for number in range(12))], source="styles")
    home.label([header, *([f"{name}0", "decision", "yes"] for name in ("silent", "ignored", "nameless"))])
    home.output = home.build()
    return home


def test_every_triple_is_scored_and_a_bot_influences_nobody(built):
    query = "select response_post_id, is_influence, is_peer_reply from marts.influences where source = 'forum'"
    assert sorted(built.rows(query)) == [
        ("taken3", True, True),
        ("taken5", False, True),
        ("taken6", False, False),
        ("thanked2", False, True),
        ("zh2", True, True),
    ]


def test_the_evidence_is_a_sentence_of_the_response(built):
    query = "select evidence, is_decision from marts.influences where source = 'forum' and is_influence order by 1"
    assert built.rows(query) == [
        ("I'll ask my doctor about the slow release version.", True),
        ("那我明天去问问医生能不能换缬沙坦。", True),
    ]


def test_each_request_has_its_outcome(built):
    query = "select thread_id, outcome, minutes_to_first_reply from marts.request_outcomes where source = 'forum'"
    assert {row[0]: row[1:] for row in built.rows(query)} == {
        "taken": ("influenced", 20),
        "zh": ("influenced", 10),
        "thanked": ("not_influenced", 10),
        "silent": ("asker_never_returned", 20),
        "resent": ("unanswered", None),
        "ignored": ("unanswered", None),
        "nameless": ("answered_return_unknown", 10),
        **{f"greeted_{n}": ("unanswered", None) for n in "abcde"},
    }


def test_a_source_that_cannot_show_an_outcome_says_so(built):
    query = "select source, outcome from marts.request_outcomes where source in ('pairs', 'questions') order by all"
    assert built.rows(query) == [
        ("pairs", "answered_return_unknown"),
        ("pairs", "no_replies_collected"),
        ("pairs", "unanswered"),
        ("questions", "no_replies_collected"),
    ]


def test_a_request_posted_twice_counts_once_with_its_further_outcome(built):
    query = "select outcome, share, denominator from marts.outcome_by_disease where disease_group = 'respiratory'"
    assert [row for row in built.rows(query) if row[1]] == [("asker_never_returned", 1, 1)]


def test_the_summary_equals_a_count_by_hand(built):
    columns = "threads_with_triple, influenced_thread_share, mean_posts_with_influence, mean_posts_without_influence"
    query = f"select {columns} from marts.influence_summary where source = 'forum' and thread_kind = ?"
    assert built.rows(query, "decision") == [(2, 1, 4.5, None)]
    assert built.rows(query, "all") == [(3, pytest.approx(2 / 3), 4.5, 3)]


def test_page_rank_solves_its_equation(built):
    moves = np.array([[0, 2 / 3, 1 / 3], [0, 0, 1], [1, 0, 0]])
    ranks = built.column("select page_rank from marts.influential_authors where source = 'circle' order by author_key")
    assert ranks == pytest.approx(np.linalg.solve(np.eye(3) - 0.85 * moves.T, np.ones(3)), abs=1e-5)


def test_bots_are_not_among_the_authors_but_an_advising_moderator_is(built):
    query = "select author_key, influence_rank, answer_count from marts.influential_authors where source = 'forum'"
    assert sorted(built.rows(query)) == [("bo_22", 1, 4), ("cy_33", 3, 1), ("mod_9", 3, 1), ("老周", 1, 1)]


def test_replies_to_check_are_ranked_by_who_came_after_them(built):
    query = "select reply_post_id, reach, names_treatment from marts.influential_replies where source = 'forum'"
    assert built.rows(query + " order by review_rank") == [("taken2", 2, True), ("zh1", 1, True)]


def test_wording_that_only_influential_replies_use_comes_first(built):
    scores = dict(built.rows("select term, z_score from marts.influential_wording where source = 'styles'"))
    # Six of twelve replies use the term, and all six are the influential ones: z is the square root of 11.
    assert (scores["for me"], scores["everybody knows"]) == pytest.approx((11**0.5, -(11**0.5)))
    assert "magnesium" not in scores


def test_a_users_label_wins_and_one_on_no_third_post_is_reported(built):
    query = "select is_influence, origin from marts.influences where source = 'circle'"
    assert set(built.rows(query)) == {(True, "user")}
    assert "labels_fit_their_task, in 1 of 33 rows (such as forum/thanked1)" in built.output


def test_influence_is_measured_on_held_out_labels_and_the_comparison_stays_off(built):
    query = "select model, post_count from marts.model_metrics where task = 'influence' and metric = 'roc_auc'"
    assert sorted(built.rows(query)) == [("final", 17), ("no_labels", 17)]
    assert built.rows("select 1 from duckdb_tables where table_name = 'method_comparison'") == []


def test_a_comparison_without_enough_labels_says_what_it_needs(built):
    output = built.dbt("run", "--select", "int_compared_predictions", "--vars", "{compare: influence}", succeeds=False)
    assert "needs at least 20 labels of influence" in output


def test_marking_only_decisions_does_not_make_every_thread_one(built):
    assert "decision: your labels decide their own posts, but are too few or one-sided" in built.output
    query = "select is_decision from marts.request_outcomes where thread_id = ?"
    assert [built.column(query, thread) for thread in ("nameless", "thanked")] == [[True], [False]]
