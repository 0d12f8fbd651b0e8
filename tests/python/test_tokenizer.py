import re
from functools import cache

import pytest

from needscope.text.tokenizer import Tokenizer
from needscope.workspace import read_seed


@cache
def tokenizer(segmenter="rjieba"):
    rows = [("segmenter", segmenter, "")]
    rows += [("medical_term", row["term"], row["kind"]) for row in read_seed("medical_terms")]
    rows += [("stop_word", row["word"], row["language"]) for row in read_seed("stop_words")]
    for row in read_seed("diseases"):
        rows += [("disease", term, row["disease"]) for term in terms_of(row)]
        rows += [("abbreviation", term, row["disease"]) for term in row["abbreviations"].split("|") if term]
    return Tokenizer(dict(zip(("kind", "term", "value"), row, strict=True)) for row in rows)


def terms_of(disease):
    columns = ("name_en", "name_zh", "terms_zh", "terms_en", "terms_de")
    return {term.lower() for column in columns for term in disease[column].split("|") if term}


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_medical_words_stay_whole_and_question_words_stay_in(segmenter):
    tokens = tokenizer(segmenter).tokens("吃了二甲双胍为什么不降糖化血红蛋白,疼怎么办?", "zh")
    assert {"二甲双胍", "为什么", "糖化血红蛋白", "疼", "怎么办"} <= set(tokens)
    assert not {"了", ",", "?"} & set(tokens)


def test_rjieba_segments_nearly_every_text_as_jieba_does():
    texts = [row["text"] for row in read_seed("starter_examples") if row["language"] == "zh"]
    same = [tokenizer("rjieba").tokens(text, "zh") == tokenizer("jieba").tokens(text, "zh") for text in texts]
    assert len(same) > 400
    assert sum(same) / len(same) >= 0.95


def test_english_and_german_are_stemmed():
    assert tokenizer().tokens("The injections are not helping my MS", "en") == [
        "inject",
        "are",
        "not",
        "help",
        "my",
        "ms",
    ]
    assert tokenizer().tokens("Die Schmerzen und Behandlungen", "de") == ["schmerz", "behandl"]


@pytest.mark.parametrize(
    ("text", "named", "denied"),
    [
        ("宝宝先心,妈妈有乙肝", ["congenital_heart_disease", "hepatitis_b"], []),
        ("T2D and A-fib", ["type_2_diabetes", "atrial_fibrillation"], []),
        ("I have MS, says Ms Lee, 20 ms later", ["multiple_sclerosis"], []),
        ("肺动脉高压", ["pulmonary_hypertension"], []),
        ("怎样降低血压", [], []),
        ("没有高血压、糖尿病,有哮喘", ["asthma"], ["hypertension", "diabetes"]),
        ("有没有高血压?是不是哮喘?不排除冠心病", ["hypertension", "asthma", "coronary_heart_disease"], []),
        ("不是冠心病吧", ["coronary_heart_disease"], []),
        ("乙肝阴性", [], ["hepatitis_b"]),
        ("I don't have diabetes or gout but asthma. Lupus was ruled out", ["asthma"], ["diabetes", "gout", "lupus"]),
        ("no energy since my stroke", ["stroke"], []),
        ("Ich habe keinen Bluthochdruck", [], ["hypertension"]),
    ],
)
def test_diseases_are_found_by_lay_names_unless_denied(text, named, denied):
    _, mentions = tokenizer().outline(text)
    assert [mention["disease"] for mention in mentions if not mention["is_denied"]] == named
    assert [mention["disease"] for mention in mentions if mention["is_denied"]] == denied


def test_an_outline_keeps_the_wording_and_hides_the_terms():
    assert tokenizer().outline("Can Metformin cause nausea with PCOS?")[0] == "can M cause S with D?"


def test_the_lexicon_is_consistent():
    diseases = read_seed("diseases")
    ids = [row["disease"] for row in diseases]
    terms = [term for row in diseases for term in terms_of(row)]
    groups = {row["label"] for row in read_seed("task_labels") if row["task"] == "disease_group"}
    assert len(set(ids)) == len(ids)
    assert len(set(terms)) == len(terms)
    assert {row["broader"] for row in diseases} <= {*ids, ""}
    assert {row["disease_group"] for row in diseases} | {"other"} == groups
    assert all(re.fullmatch(r"[A-Z]\d\d(\.\d+)?(-[A-Z]\d\d(\.\d)?)?", row["icd10"]) for row in diseases)
