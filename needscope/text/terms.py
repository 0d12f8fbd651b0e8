"""Finds a vocabulary's terms in text: the leftmost, and of those the longest."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

import ahocorasick

from needscope.text.forms import FIRST_CHINESE, lower_case, stands_alone

Value = TypeVar("Value")


def match_form(text: str) -> str:
    """Lower case with hyphens as spaces, and every character in its place."""
    return lower_case(text).replace("-", " ").replace("_", " ")


class TermFinder(Generic[Value]):
    """Latin terms match as whole words, in any letter case unless they are listed in `exact`."""

    def __init__(self, terms: Mapping[str, Value], exact: Mapping[str, Value] | None = None) -> None:
        self._automaton = ahocorasick.Automaton()
        for term, value in (exact or {}).items():
            self._automaton.add_word(match_form(term), (len(term), value, term))
        for term, value in terms.items():
            self._automaton.add_word(match_form(term), (len(term), value, None))
        self._automaton.make_automaton()

    def find(self, text: str) -> Iterator[tuple[int, int, Value]]:
        """Each match's start, end and value. Matches never overlap."""
        if not len(self._automaton):
            return
        matches = [
            (last + 1 - length, last + 1, value)
            for last, (length, value, exact) in self._automaton.iter(match_form(text))
            if (
                text[last] >= FIRST_CHINESE <= text[last + 1 - length]
                or stands_alone(text, last + 1 - length, last + 1)
            )
            and (exact is None or text.startswith(exact, last + 1 - length))
        ]
        done = 0
        for start, end, value in sorted(matches, key=lambda match: (match[0], -match[1])):
            if start >= done:
                done = end
                yield start, end, value
