"""Takes raw texts through the dbt project's own SQL, in memory, so that they are read as a build reads posts."""

from collections.abc import Sequence
from threading import Lock

import duckdb
import jinja2
import pyarrow as pa
from duckdb.func import PythonUDFType

from needscope.classifying.bundle import Bundle
from needscope.text.forms import plain_texts
from needscope.text.tokenizer import Tokenizer
from needscope.workspace import DBT_PROJECT

SOURCE = "text"
RAW_POSTS = f"""
    select
        '{SOURCE}' as source, post_id, post_id as thread_id, body, post_id::integer as position, 1 as first_batch,
        null::timestamp as posted_at, null::varchar as parent_id, null::varchar as author_key,
        null::varchar as author_role, null::varchar as board, null::varchar as title, null::varchar as url,
        null::varchar as attributes, null::varchar as text_key
    from texts
"""
PREPARED = """
    select inputs.text, inputs.tokens, inputs.outline, inputs.lexicon_group, posts.language, found.diseases
    from int_posts_cleaned as posts
    left join int_classifier_inputs as inputs using (source, post_id)
    left join (select post_id, list(disease order by rank) as diseases from int_lexicon_diseases group by 1) as found
        using (post_id)
    order by posts.position
"""


class Preparer:
    def __init__(self, bundle: Bundle) -> None:
        self.tokenizer = Tokenizer(pa.table(bundle.tables["vocabulary"]).to_pylist())
        self._connection, self._in_use = duckdb.connect(), Lock()
        self._connection.create_function("plain_text", plain_texts, ["VARCHAR"], "VARCHAR", type=PythonUDFType.ARROW)
        self._connection.register("stg_diseases", pa.table(bundle.tables["diseases"]))
        # A text belongs to no source, so it loses the stock phrases of all.
        phrases = pa.array(sorted(set(bundle.tables["boilerplate"]["phrase"])), pa.string())
        self._connection.register(
            "int_boilerplate", pa.table({"source": pa.repeat(SOURCE, len(phrases)), "phrase": phrases})
        )
        self._connection.execute("create table int_training_sample (source varchar, post_id varchar)")
        macros = (DBT_PROJECT / "macros" / "cleaning.sql").read_text(encoding="utf-8")
        names = {"ref": str, "source": lambda *parts: "_".join(parts), "config": lambda **options: ""}
        names |= vars(jinja2.Template(macros).module)
        self._models = {
            model: jinja2.Template(next(DBT_PROJECT.glob(f"models/*/{model}.sql")).read_text("utf-8")).render(names)
            for model in ("stg_posts", "int_posts_cleaned", "int_lexicon_diseases", "int_classifier_inputs")
        }

    def prepare(self, texts: Sequence[str]) -> pa.Table:
        """A row per text. Its `text` is null when it has no words."""
        with self._in_use:  # Threads of a web server may share one classifier.
            return self._prepare(texts)

    def _prepare(self, texts: Sequence[str]) -> pa.Table:
        ids = pa.array(range(len(texts))).cast(pa.string())
        self._connection.register("texts", pa.table({"post_id": ids, "body": pa.array(texts, pa.string())}))
        self._connection.execute(f"create or replace view raw_posts as {RAW_POSTS}")
        self._build("stg_posts", "int_posts_cleaned")
        cleaned = self._connection.sql(
            "select source, post_id, text, language, board from int_posts_cleaned"
        ).to_arrow_table()
        tokenized = self.tokenizer.tokenize(cleaned)
        keys = {"source": cleaned["source"], "post_id": cleaned["post_id"], "input_key": cleaned["post_id"]}
        self._connection.register(
            "int_posts_tokenized", pa.table(keys | {name: tokenized[name] for name in tokenized.column_names})
        )
        self._build("int_lexicon_diseases", "int_classifier_inputs")
        return self._connection.sql(PREPARED).to_arrow_table()

    def _build(self, *models: str) -> None:
        for model in models:
            self._connection.execute(f"create or replace table {model} as {self._models[model]}")
