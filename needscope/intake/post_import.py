"""Adds a table's new and edited posts to a batch, pseudonymised and masked."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from needscope.forums.times import is_only_time, is_relative
from needscope.intake.columns import TEXT_FIELDS, Columns, no_text_column
from needscope.intake.edits import is_same_post, refuse_collisions
from needscope.intake.label_import import LabelImport
from needscope.intake.labels import NOT_JUDGED, YES_NO_TASKS, text_key
from needscope.intake.landing import SCHEMAS, Record
from needscope.intake.pending import Outcome, PendingBatch
from needscope.intake.posts import Sighting, fill_threads, sightings
from needscope.intake.quoting import Parents
from needscope.intake.tables import Row, Table

MASKED_FIELDS = (*TEXT_FIELDS, "quoted_text", "posted_at_text", "author_role")
CONTENT = [name for name in SCHEMAS["posts"].names if name not in ("fetched_from", "batch")]
BOT_NAME = re.compile(
    r"(?i:automod(erator)?|system|discobot|.*[-_ ](bot|modteam)\d*)|.*[a-z]Bot|.*机器人|系统(消息|通知)?"
)
ID_TAKEN = "an earlier row has the same id and another text; if that column is no post id, add --map post_id="


def add_posts(batch: PendingBatch, table: Table, columns: Columns) -> Outcome:
    if not (table.is_extracted or columns.fields.keys() & set(TEXT_FIELDS)):
        raise no_text_column(table)
    outcome = Outcome()
    rows = []
    for found in sightings(table, columns, batch.key, batch.options.date_order, batch.options.id_prefix):
        if isinstance(found, Row):
            outcome.rejected.append(found)
        else:
            rows.append(found)
    seen = [sighting for row in rows for sighting in row]
    stored = _stored_near(batch, seen)
    records = iter(_records(batch, table, seen, stored))
    labels = LabelImport(batch, table, columns, outcome) if columns.labels else None
    posts: dict[str, Record] = {}
    for row in rows:
        first, own = row[0], [next(records) for _ in row]
        if first.post_id in posts and not is_same_post(posts[first.post_id], own[0]):
            outcome.reject(first.row, ID_TAKEN)
            continue
        for post in own:
            if earlier := posts.get(post["post_id"]):
                outcome.posts["repeated in the file"] += 1
                post["position"] = earlier["position"]
            posts[post["post_id"]] = post
        if own[0]["posted_at_text"] and not own[0]["posted_at"]:
            outcome.undated.append(first.row.number)
        if labels:
            _give_labels(labels, row, batch.options.labeller)
    if not batch.options.replace:
        refuse_collisions(table.name, list(posts.values()), stored)
    for post_id, post in posts.items():
        old = stored.get(post_id)
        same = old and all(post[name] == old[name] for name in CONTENT)
        outcome.posts["unchanged" if same else "edited" if old else "new"] += 1
        if not same:
            batch.add("posts", table, post)
    if labels:
        labels.finish(posts)
    batch.keep_rejected(table, columns, outcome.rejected)
    return outcome


def _give_labels(labels: LabelImport, row: Sequence[Sighting], labeller: str) -> None:
    """A row's labels are for its own post, except that those about a reply go to its answer or its response."""
    first, by_part = row[0], {sighting.part: sighting for sighting in row}
    for task, cells in labels.cells_by_task(first.row).items():
        parts = YES_NO_TASKS.get(task, ())
        columns = [dict([cell]) for cell in cells.items()] if parts else [cells]
        for part, column in zip(parts or ("body",), columns, strict=False):
            if about := by_part.get(part if "answer" in labels.columns.fields else "body"):
                labels.give(first.row, [about.post_id], task, column, labeller)
            elif any(cell not in NOT_JUDGED for cell in column.values()):
                labels.outcome.reject(first.row, f"label not used: {task} is about the {part}, and the row has none")


def _stored_near(batch: PendingBatch, seen: Sequence[Sighting]) -> dict[str, Record]:
    """The current state of these posts, of their parents and of the rest of their threads."""
    ids = {sighting.post_id for sighting in seen}
    ids |= {sighting.fields.get(name, "") for sighting in seen for name in ("parent_id", "thread_id")}
    return batch.posts_near(ids)


def _records(batch: PendingBatch, table: Table, seen: Sequence[Sighting], stored: Mapping[str, Record]) -> list[Record]:
    """A record per sighting. Fields that the table has no column for keep their stored values."""
    privacy = batch.privacy
    blank = dict.fromkeys(SCHEMAS["posts"].names) | {"source": batch.source, "first_batch": batch.number}
    records = []
    for position, sighting in enumerate(seen, len(batch.records["posts"])):
        record = stored.get(sighting.post_id) or blank | {"post_id": sighting.post_id, "position": position}
        if record["posted_at"] and is_relative(sighting.fields.get("posted_at_text", "")):
            # "2 days ago" will read "3 months ago" one day. The first sight is the most exact.
            del sighting.fields["posted_at"], sighting.fields["posted_at_text"]
        record = record | {name: value or None for name, value in sighting.fields.items()}
        if "author" in record:
            name = record.pop("author") or ""
            record["author_key"] = privacy.author_key(name)
            if BOT_NAME.fullmatch(name) and record["author_role"] != "peer":  # The name is gone after this.
                record["author_role"] = sighting.fields["author_role"] = "bot"
        texts = {name: sighting.fields[name] for name in TEXT_FIELDS if name in sighting.fields}
        record["text_key"] = text_key(batch.key, texts, record["text_key"])
        origin = sighting.fields.get("fetched_from") or table.name
        records.append(record | {"fetched_from": origin, "batch": batch.number})
    fill_threads(records, stored)

    members: dict[str, set[str]] = defaultdict(set)
    for post in (*records, *stored.values()):
        members[post["thread_id"]].add(post["author_key"])
    names = {sighting.fields.get("author", "") for sighting in seen}
    for sighting, record in zip(seen, records, strict=True):
        if sighting.fields.get("mentioned"):
            mentioned = json.loads(sighting.fields["mentioned"])
            names.update(mentioned)
            members[record["thread_id"]].update(filter(None, map(privacy.author_key, mentioned)))
    named = {None, *map(privacy.author_key, names)}
    unnamed = {thread: keys - named for thread, keys in members.items()}
    for sighting, record in zip(seen, records, strict=True):
        if earlier_members := unnamed[record["thread_id"]]:
            text = " ".join(sighting.fields.get(name, "") for name in MASKED_FIELDS)
            names.update(privacy.names_behind(text, earlier_members))
    privacy.watch_for(names)

    # A thread's posts repeat its title.
    masked = lru_cache(64)(lambda text, thread_id: privacy.masked(text, members[thread_id]))
    for sighting, record in zip(seen, records, strict=True):
        for name in MASKED_FIELDS:
            if sighting.fields.get(name) and not (name == "posted_at_text" and is_only_time(sighting.fields[name])):
                record[name] = masked(sighting.fields[name], record["thread_id"])
        if sighting.attributes:
            attributes = json.loads(record["attributes"] or "{}")
            for name, value in sighting.attributes.items():
                attributes[name] = privacy.attribute(name, value, members[record["thread_id"]])
            record["attributes"] = json.dumps(attributes, ensure_ascii=False, sort_keys=True)
    if table.is_extracted:
        _name_parents(batch, table, records, stored)
    return records


def _name_parents(batch: PendingBatch, table: Table, records: Sequence[Record], stored: Mapping[str, Record]) -> None:
    """A quotation says more than a place under the opening post, and less than any other parent."""
    parents = Parents({**stored, **{record["post_id"]: record for record in records}}.values())
    arrived = {record["post_id"] for record in records}
    for post in stored.values():  # Its parent may have come only now.
        number = (post["parent_id"] or "").removeprefix(f"{post['thread_id']}#")
        if (
            number != (post["parent_id"] or "")
            and post["post_id"] not in arrived
            and (found := parents.numbered(post, number)) != post["parent_id"]
        ):
            batch.add("posts", table, post | {"parent_id": found, "batch": batch.number})
    for record in records:
        if record["parent_number"]:
            record["parent_id"] = parents.numbered(record, record["parent_number"])
        elif record["quoted_author"] and record["parent_id"] in (None, record["thread_id"]):
            author_key = batch.privacy.author_key(record["quoted_author"])
            record["parent_id"] = parents.quoted(record, author_key) or record["parent_id"]
