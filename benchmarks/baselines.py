"""The usual text classifiers, as one would write them with jieba and scikit-learn."""

import logging

import jieba
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.svm import LinearSVC

jieba.setLogLevel(logging.WARNING)


def _words(is_chinese: bool) -> dict[str, object]:
    return {"tokenizer": jieba.lcut, "token_pattern": None} if is_chinese else {}


def svm(is_chinese: bool, multi_label: bool = False) -> Pipeline:
    sizes = (
        {"analyzer": "char", "ngram_range": (1, 3)} if is_chinese else {"analyzer": "char_wb", "ngram_range": (3, 5)}
    )
    features = make_union(*(TfidfVectorizer(sublinear_tf=True, **options) for options in (_words(is_chinese), sizes)))
    model = OneVsRestClassifier(LinearSVC(C=0.3, class_weight="balanced")) if multi_label else LinearSVC(C=0.3)
    return make_pipeline(features, model)


def naive_bayes(is_chinese: bool, multi_label: bool = False) -> Pipeline:
    model = OneVsRestClassifier(MultinomialNB()) if multi_label else MultinomialNB()
    return make_pipeline(CountVectorizer(**_words(is_chinese)), model)
