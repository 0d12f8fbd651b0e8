"""The papers' methods of classifying, and the comparison that runs them."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score

from needscope.comparison.lay_requests import NORMALISED, cramers_v
from needscope.comparison.lexicons import load_lexicons
from needscope.comparison.multilevel_gcn import hierarchical_naive_bayes
from needscope.comparison.significance import paired_tests
from needscope.comparison.stepwise import CRITERIA, fit_logistic, stepwise
from needscope.comparison.topic_identification import information_gain
from needscope.errors import NeedscopeError

RANDOM = np.random.default_rng(0)
COUNTS, CLASSES = RANDOM.poisson(0.6, (200, 4)), RANDOM.integers(3, size=200)


def test_information_gain_is_the_mutual_information_in_bits():
    expected = [mutual_info_score(column > 0, CLASSES) / np.log(2) for column in COUNTS.T]
    assert information_gain(sparse.csr_array(COUNTS), CLASSES) == pytest.approx(expected)


def test_cramers_v_agrees_with_scipy():
    tables = [stats.contingency.crosstab(column > 0, CLASSES == 0).count for column in COUNTS.T]
    found = cramers_v(sparse.csr_array(COUNTS), (CLASSES == 0)[:, None].astype(float))
    assert np.abs(found[:, 0]) == pytest.approx([stats.contingency.association(table) for table in tables])


def test_dates_and_measures_are_known_in_any_format():
    text = "26/02/2008, Feb. 26, 3月4日, 37,5 Grad, 500mg, 7.1 mmol/L, 3 Wochen, room 12"
    kinds = ["date", "date", "date", "temperature", "dose", "concentration", "duration"]
    assert [found.lastgroup for found in NORMALISED.finditer(text)] == kinds


class TestStepwise:
    VARIABLES = np.random.default_rng(1).normal(size=(400, 30))
    Y = (np.random.default_rng(2).random(400) < expit(2 * VARIABLES[:, 3] - 1.5 * VARIABLES[:, 7])).astype(float)

    def test_every_criterion_finds_the_true_variables_and_the_strict_ones_no_others(self):
        fits = stepwise(self.VARIABLES, self.Y)
        assert all(fits[criterion].columns[:2] == [3, 7] for criterion in CRITERIA)
        assert fits["sbc"].columns == [3, 7]

    def test_weights_and_the_error_of_leaving_one_out_agree_with_scikit_learn(self):
        variables, y = self.VARIABLES[:120, [3, 7]], self.Y[:120]
        fit, exact = fit_logistic(variables, y, [0, 1]), LogisticRegression(C=100)
        assert fit.weights[1:] == pytest.approx(exact.fit(variables, y).coef_[0], abs=0.01)
        left_out = [
            exact.fit(np.delete(variables, row, 0), np.delete(y, row)).predict_proba(variables[[row]])[0, 1]
            for row in range(120)
        ]
        assert fit.scores["loo_error"] == pytest.approx(((left_out - y) ** 2).mean(), rel=0.01)


def test_hierarchical_naive_bayes_stays_under_the_parent_that_it_chose():
    training = [["limb", "knee"], ["limb", "hip"], ["head", "eye"], ["head", "ear"]]
    y = [np.array([0, 0, 1, 1]), np.arange(4)]
    area, part = hierarchical_naive_bayes(training, y, [["limb"] * 5 + ["eye", "eye", "hip"]])
    assert (area.tolist(), part.tolist()) == ([0], [1])


def test_the_paired_test_agrees_with_scipy_and_its_correction_is_less_sure():
    values = {"a": [0.7, 0.72, 0.69, 0.75], "b": [0.74, 0.73, 0.75, 0.78]}
    rows = [
        {"task": "t", "metric": "m", "method": method, "seed": 0, "fold": fold, "value": value}
        for method, own in values.items()
        for fold, value in enumerate(own)
    ]
    (test,) = paired_tests(rows).to_pylist()
    assert (test["method"], test["difference"]) == ("b", pytest.approx(0.035))
    assert test["corrected_p_value"] > test["p_value"] == pytest.approx(stats.ttest_rel(*values.values()).pvalue)


@pytest.mark.parametrize(
    "sentiment",
    [
        "# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\na\t1\t0\t0.75\tworn_out#1 glum#2\tx\n"
        "a\t2\t0.25\t0.25\ttoday#1\tx\n\t\t\t\t#\t\n",
        "term\tvalence\tscore\tPOS\nworn out\tnegative\t-0.75\ta\ntoday\tpositive\t0.5\ta\n",
    ],
)
def test_a_users_umls_and_sentiwordnet_files_replace_the_lexicons(home, sentiment):
    concepts = {"C1": ("Heart attack", "N"), "C2": ("Today", "N"), "C3": ("worn", "O")}
    mrconso = "".join(
        f"{cui}|ENG|P|L|PF|S|Y|A||||MSH|PT|D|{term}|0|{flag}||\n" for cui, (term, flag) in concepts.items()
    )
    files = {
        "mrconso": home.write("MRCONSO.RRF", mrconso),
        "mrsty": home.write("MRSTY.RRF", "C1|T047|B2|Disease|AT1||\nC2|T079|A2|Time|AT2||\nC3|T184|A2|Sign|AT3||\n"),
        "sentiwordnet": home.write("swn.txt", sentiment),
    }
    text = "Worn out today after a heart attack"
    lexicons = load_lexicons([], [], files, [text])
    assert [found for *_, found in lexicons.concepts.find(text)] == [("C1", "dsyn")]
    assert [(start, end) for start, end, _ in lexicons.sentiment.find(text)] == [(0, 8)]
    with pytest.raises(NeedscopeError, match=r"swn.txt, line \d: expected 17 fields"):
        load_lexicons([], [], files | {"mrconso": files["sentiwordnet"]}, [text])


def test_every_papers_methods_run_on_a_hierarchy_and_learn_it(home):
    parts = {"knee": "joint", "hip": "joint", "scalp": "skin", "cheek": "skin"}
    rows = [
        [f"My {part} hurts on day {day}. What helps a {part}?", parts[part], part]
        for part, day in product(parts, range(44))
    ]
    home.configure("tasks: {area: , part: {parent: area}}")
    home.load([["body", "area", "part"], *rows], "--label", "area=area", "--label", "part=part")
    home.build("--select", "+tag:comparison", "--vars", "{compare: part, folds: 2, repeats: 2}")

    query = "select paper, count(*), max(repetitions), max(accuracy) from marts.method_comparison where task = 'part' "
    assert home.rows(query + "and post_count = 176 group by paper order by paper") == [
        ("lay_requests", 16, 1, 1),
        ("multilevel_gcn", 9, 1, 1),
        ("needscope", 1, 1, 1),
        ("topic_identification", 12, 2, 1),
    ]
    assert home.column("select count(*) from marts.method_comparison where task = 'area > part'") == [10]
    assert home.column("select f1 from marts.method_comparison_labels where method = 'meta_model'") == [1] * 4
    query = (
        "select distinct fold_count from marts.method_comparison_tests where method ^@ 'fs' and other_method ^@ 'fs'"
    )
    assert home.column(query) == [4]
    output = home.dbt(
        "run", "--select", "int_compared_predictions", "--vars", "{compare: part, folds: 1}", succeeds=False
    )
    assert "--vars: folds: Input should be greater than or equal to 2" in output
