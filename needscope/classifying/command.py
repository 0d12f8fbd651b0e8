"""`needscope classify`: reads texts, and prints what the models make of them."""

import gc
import json
import os
import re
import sys
from collections.abc import Iterator

from needscope.classifying.classifier import Result, latest_classifier
from needscope.decoding import decode
from needscope.errors import NeedscopeError

OTHERS_SHOWN = 2


def _lines(result: Result) -> Iterator[str]:
    if not result:
        yield "The text has no words."
    width = max(map(len, result), default=0)
    for task, found in result.items():
        odds = found["probabilities"]
        chosen = [
            f"{label} {odds[label]:.2f}" + (f" ({', '.join(words)})" if (words := found["words"].get(label)) else "")
            for label in sorted(found["labels"], key=odds.__getitem__, reverse=True)
        ]
        others = sorted(odds.keys() - found["labels"], key=lambda label: (-odds[label], label))[:OTHERS_SHOWN]
        rest = ", ".join(f"{label} {odds[label]:.2f}" for label in others if odds[label] >= 0.05)
        yield f"{task:<{width}}  {', '.join(chosen) or '-'}" + (f"; then {rest}" if rest else "")


def _texts_of_standard_input() -> list[str]:
    if sys.stdin.isatty():
        raise NeedscopeError("Give a text, or pipe in a file that has a text on each line.")
    text = decode("standard input", sys.stdin.buffer.read())[0]
    return re.split(r"\r\n|\r|\n", text.removesuffix("\n").removesuffix("\r")) if text else []


def run_classify(text: str | None, tasks: list[str], form: str | None) -> None:
    gc.disable()  # Results are millions of small objects without cycles, and the process is short.
    classifier = latest_classifier()
    if classifier.bundle.is_demo:
        print("These models were trained on the demo. Import your posts and build again.", file=sys.stderr)
    texts = _texts_of_standard_input() if text is None else [text]
    if text and re.search("[\udc80-\udcff]", text):  # The terminal's encoding is not the locale's.
        texts = [decode("the text", os.fsencode(text))[0]]
    for number, result in enumerate(classifier.classify(texts, tasks)):
        if form == "json" or (form is None and text is None):
            print(json.dumps(result, ensure_ascii=False))
        else:
            print(*[""] * bool(number), *_lines(result), sep="\n")
