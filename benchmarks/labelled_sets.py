"""The public labelled sets, each as the commands that import it."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.commands import run
from needscope.workspace import Workspace


@dataclass(frozen=True)
class LabelledSet:
    # Parents first.
    tasks: tuple[str, ...]
    declaration: str
    # Commands, in which DATA stands for the folder of benchmark data.
    commands: tuple[str, ...]

    def load(self, workspace: Workspace, data: Path, settings: str = "") -> None:
        workspace.settings_file.write_text(f"tasks: {{{self.declaration}}}\n{settings}\n", encoding="utf-8")
        for command in self.commands:
            run("needscope", *(word.replace("DATA", str(data)) for word in command.split()), "--source", "set")


SETS = {
    "kuake": LabelledSet(
        ("intent",),
        "intent: ",
        (
            "import DATA/kuake_qic/KUAKE-QIC_train.json --label intent=label",
            "import DATA/kuake_qic/KUAKE-QIC_dev.json --id-prefix test.",
        ),
    ),
    "haodf": LabelledSet(
        ("department", "condition"),
        "department: , condition: {parent: department}",
        ("import DATA/haodf/data_train.csv --label department=label_i --label condition=label_j",),
    ),
    "health_questions": LabelledSet(
        ("category",),
        "category: {multi_label: true}",
        ("import DATA/health_questions/train.csv --label category=category_*",),
    ),
    "ichi": LabelledSet(
        ("theme",),
        "theme: ",
        ("import DATA/ichi/new_ICHI2016-TestData_label.tsv --no-header --map title=2 --map body=3 --label theme=1",),
    ),
    "qiuyi": LabelledSet(
        ("disease_group", "need"),
        "",
        (
            "import DATA/qiuyi/train_data.txt --map post_id=@row",
            "labels import DATA/qiuyi/model_labelled_sample.csv --map post_id=row --label disease_group=disease_group "
            "--label need=need",
        ),
    ),
}
