"""Medical concepts and sentiment terms: the project's own, or those of a user's UMLS and SentiWordNet files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from needscope.errors import NeedscopeError
from needscope.learning.store import Rows
from needscope.text.forms import HAN, plain_forms
from needscope.text.terms import TermFinder, match_form

# The paper's Table 1, by UMLS type identifier.
SEMANTIC_TYPES = {
    **{"T116": "aapp", "T020": "acab", "T190": "anab", "T022": "bdsy", "T029": "blor", "T091": "bmod", "T023": "bpoc"},
    **{"T060": "diap", "T047": "dsyn", "T125": "horm", "T129": "imft", "T037": "inpo", "T059": "lbpr", "T048": "mobd"},
    **{"T191": "neop", "T109": "orch", "T046": "patf", "T121": "phsu", "T184": "sosy", "T061": "topp"},
}
TYPE_OF_KIND = {
    "drug": "phsu",
    "test": "diap",
    "operation": "topp",
    "therapy": "topp",
    "symptom": "sosy",
    "anatomy": "bpoc",
}
LEAST_SUBJECTIVITY = 0.5
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Lexicons:
    # A term's concept, and the concept's semantic type.
    concepts: TermFinder[tuple[str, str]]
    sentiment: TermFinder[str]


def load_lexicons(vocabulary: Rows, sentiment: Rows, files: dict[str, Path | None], texts: Sequence[str]) -> Lexicons:
    """`files` has the settings of `comparison`."""
    if files["mrconso"] and files["mrsty"]:
        concepts = dict(_umls(files["mrconso"], files["mrsty"], texts))
    else:
        terms = [row for row in vocabulary if row["kind"] == "medical_term" and row["value"] in TYPE_OF_KIND]
        concepts = {row["term"]: (row["term"], TYPE_OF_KIND[row["value"]]) for row in terms}
        concepts |= {row["term"]: (row["value"], "dsyn") for row in vocabulary if row["kind"] == "disease"}
    words = list(_sentiwordnet(path)) if (path := files["sentiwordnet"]) else [row["term"] for row in sentiment]
    if not (concepts and words):
        raise NeedscopeError(
            f"{files['sentiwordnet' if concepts else 'mrconso']} has no term that the comparison can use."
        )
    return Lexicons(TermFinder(concepts), TermFinder({word: word for word in words}))


def _rows(path: Path, separator: str, least: int) -> Iterator[list[str]]:
    """UMLS files run to gigabytes, and are always UTF-8."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                if line.strip() and not line.lstrip().startswith("#"):
                    if len(cells := line.rstrip("\n").split(separator)) < least:
                        raise NeedscopeError(f"{path}, line {number}: expected {least} fields between {separator!r}.")
                    yield cells
    except (OSError, UnicodeDecodeError) as error:
        raise NeedscopeError(f"{path} cannot be read: {error}.") from None


def _umls(mrconso: Path, mrsty: Path, texts: Sequence[str]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Of its millions of strings, only those whose words all occur in the texts can match."""
    types = {cells[0]: SEMANTIC_TYPES[cells[1]] for cells in _rows(mrsty, "|", 4) if cells[1] in SEMANTIC_TYPES}
    words = {word for text in texts for word in _WORD.findall(match_form(text))}
    for cells in _rows(mrconso, "|", 17):
        concept, term, is_suppressed = cells[0], cells[14], cells[16] not in ("N", "")
        if concept in types and not is_suppressed:
            term = match_form(plain_forms(term))
            if re.search(HAN, term) or (len(term) > 2 and words.issuperset(_WORD.findall(term))):
                yield term, (concept, types[concept])


def _sentiwordnet(path: Path) -> Iterator[str]:
    """Reads the official file, a synset a line, and the flat one with the columns term, valence and score."""
    for number, cells in enumerate(_rows(path, "\t", 3)):
        try:
            if len(cells) >= 5:
                terms, score = [term.partition("#")[0] for term in cells[4].split()], float(cells[2]) + float(cells[3])
            else:
                terms, score = cells[:1], abs(float(cells[2]))
        except ValueError:
            if number:  # The first line may be a header.
                raise NeedscopeError(f"{path}: the scores of {cells[0]} are no numbers.") from None
            continue
        if score > LEAST_SUBJECTIVITY:
            yield from terms
