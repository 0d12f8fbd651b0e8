import os
import subprocess
import sys
import zipfile

from needscope.workspace import DBT_PROJECT


def test_the_wheel_builds_from_any_folder_and_writes_only_there(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=DBT_PROJECT, check=True
    )
    site, folder = tmp_path / "site", tmp_path / "我的 study"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"needscope", "needscope_crawler"}
    installed = set(site.rglob("*"))
    folder.mkdir()
    (folder / "posts.csv").write_text("body\n高血压吃什么药？\n", encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1", "NEEDSCOPE_HOME": ""}

    def needscope(*arguments):
        start = (
            f"import needscope.cli as cli; assert cli.__file__.startswith({str(site)!r}); raise SystemExit(cli.main())"
        )
        command = [sys.executable, "-c", start, *arguments]
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    needscope("import", "posts.csv", "--source", "forum")
    needscope("build", "--select", "+need_by_disease")
    answer = needscope(
        "sql", "select disease_group, need from marts.need_by_disease where share = 1", "--format", "csv"
    )
    assert answer == "disease_group,need\nvascular_diseases,drugs\n"
    assert set(site.rglob("*")) == installed
    assert {path.name for path in folder.iterdir()} == {"posts.csv", "workspace"}
