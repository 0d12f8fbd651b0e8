import csv
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from needscope.cli import main
from needscope.workspace import DBT_PROJECT

BIN = Path(sys.executable).parent


class Home:
    """A workspace, driven through the commands that users type."""

    def __init__(self, folder):
        self.files = folder
        self.root = folder / "workspace"

    def write(self, name, content, encoding="utf-8"):
        path = self.files / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_bytes(content.encode(encoding))
        else:
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file).writerows(content)
        return path

    def configure(self, text):
        self.write("workspace/needscope.yml", text)

    def run(self, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NEEDSCOPE_HOME", str(self.root))
            return main([str(argument) for argument in arguments])

    def load(self, content, *options, name="posts.csv", source="forum"):
        return self.run("import", self.write(name, content), "--source", source, *options)

    def label(self, content, *options, source="forum"):
        return self.run("labels", "import", self.write("labels.csv", content), "--source", source, *options)

    def build(self, *options, succeeds=True):
        return self.dbt("build", *options, succeeds=succeeds)

    def dbt(self, *arguments, succeeds=True):
        result = subprocess.run(
            [BIN / "dbt", "--no-use-colors", *arguments],
            cwd=DBT_PROJECT,
            env=os.environ | {"NEEDSCOPE_HOME": str(self.root)},
            capture_output=True,
            text=True,
        )
        output = result.stdout + result.stderr
        assert (result.returncode == 0) == succeeds, output
        assert "Traceback" not in output, output
        return output

    def rows(self, query, *parameters):
        with duckdb.connect(self.root / "warehouse.duckdb", read_only=True) as connection:
            return connection.execute(query, parameters).fetchall()

    def column(self, query, *parameters):
        return [row[0] for row in self.rows(query, *parameters)]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture(scope="module")
def module_home(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """An encoder with random weights, which knows three words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "try", "thanks", "ginger"]
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return folder
