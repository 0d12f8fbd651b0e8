"""Turns a table's rows into posts, each with an id and a place in a thread."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from needscope.intake.columns import TEXT_FIELDS, Columns
from needscope.intake.dates import DateOrder, read_dates
from needscope.intake.landing import Record
from needscope.intake.pseudonyms import Key
from needscope.intake.tables import Row, Table
from needscope.workspace import MAX_POST_CHARACTERS

TOTAL = re.compile(r"(grand )?totals?:?|summe|gesamt|[合总]计:?", re.IGNORECASE)
NO_VALUE = {"", "null", "none", "nan", "n/a", "\\n", "-"}


@dataclass
class Sighting:
    """A post as one row shows it, unmasked. `fields` holds only what the table has a column for."""

    row: Row
    post_id: str
    fields: dict[str, Any]
    # The column that it came from: `body`, `answer` or `response`.
    part: str = "body"
    attributes: dict[str, str] = field(default_factory=dict)


def sightings(
    table: Table, columns: Columns, key: Key, date_order: DateOrder | None, id_prefix: str
) -> Iterator[list[Sighting] | Row]:
    """For each row, its posts, or else the row with its fault."""
    values = {row.number: columns.values(row.cells, n) for n, row in enumerate(table.rows, 1) if not row.fault}
    dates = read_dates(table.name, {n: fields.get("posted_at", "") for n, fields in values.items()}, date_order)
    no_parent = NO_VALUE | ({"0", "-1"} - {fields.get("post_id") for fields in values.values()})
    seen: Counter[str] = Counter()

    def hashed_id(*parts: str | datetime | None, repeats: bool) -> str:
        """Unless `repeats`, equal parts are another post: two members may both write "Thanks"."""
        base = key.digest(*parts)
        seen[base] += 1
        return "p_" + (base if repeats or seen[base] == 1 else key.digest(base, seen[base]))

    for row in table.rows:
        if row.fault:
            yield row
            continue
        fields: dict[str, Any] = values[row.number]
        if table.is_extracted:  # What one kind of response lacks, another may have given.
            fields = {name: text for name, text in fields.items() if text or name not in ("board", "url", "title")}
        if max(map(len, row.cells)) > MAX_POST_CHARACTERS:
            yield Row(row.number, row.cells, f"a cell is longer than {MAX_POST_CHARACTERS:,} characters")
            continue
        for name, blanks in (("post_id", NO_VALUE), ("thread_id", NO_VALUE), ("parent_id", no_parent)):
            if fields.get(name, "x").casefold() in blanks:
                fields[name] = ""
            elif name in fields:
                fields[name] = id_prefix + fields[name]
        post_id, answer, response = (fields.pop(name, "") for name in ("post_id", "answer", "response"))
        is_total = row is table.rows[-1] and TOTAL.fullmatch(next(filter(None, row.cells)))
        texts = [fields.get(name, "") for name in TEXT_FIELDS]
        if (is_total and not re.search(r"[^\W\d]", answer + "".join(texts))) or not (post_id or answer or any(texts)):
            yield Row(row.number, row.cells, "the row is a total" if is_total else "the row has neither text nor an id")
            continue
        if response and not answer:
            yield Row(row.number, row.cells, "the row has a response but no answer for it to follow")
            continue
        if "posted_at" in fields:
            text, fields["posted_at"] = fields["posted_at"], dates.get(row.number)
            fields.setdefault("posted_at_text", "" if fields["posted_at"] or text.casefold() in NO_VALUE else text)
        identity = [
            fields.get(name) or None for name in ("thread_id", "parent_id", "author", "posted_at", *TEXT_FIELDS)
        ]
        # A table with an answer in each row repeats a thread's question for each of its answers.
        post_id = post_id or hashed_id(*identity, repeats="answer" in columns.fields and bool(identity[0]))
        attributes = {name: row.cells[place] for name, place in columns.attributes.items() if row.cells[place]}
        posts = [Sighting(row, post_id, fields, attributes=attributes)]
        shared = {name: fields[name] for name in ("thread_id", "board", "url") if name in fields}
        for part, text in (("answer", answer), ("response", response)):
            if text:
                parent = posts[-1].post_id
                reply_id = hashed_id(parent, text, repeats="response" in columns.fields)
                posts.append(Sighting(row, reply_id, shared | {"parent_id": parent, "body": text}, part))
        if response:  # The layout says who wrote what, even where the table names nobody.
            posts[2].fields["author"] = fields["author"] = fields.get("author") or f"asker of {post_id}"
        yield posts


def fill_threads(posts: Sequence[Record], stored: Mapping[str, Record]) -> None:
    """Give each post without a thread its nearest ancestor's, or else the id of the topmost one named."""
    known = {**stored, **{post["post_id"]: post for post in posts}}
    for post in posts:
        line: dict[str, Record] = {}
        ancestor, post_id = post, post["post_id"]
        while ancestor and not ancestor["thread_id"] and post_id not in line:
            line[post_id] = ancestor
            post_id = ancestor["parent_id"] or post_id
            ancestor = known.get(post_id, {})
        for member in line.values():
            member["thread_id"] = ancestor.get("thread_id") or post_id
