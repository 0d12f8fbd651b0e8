"""`dbt build` on the project that came with this package, from any folder."""

import os
from collections.abc import Sequence

from dbt.cli.main import cli

from needscope.workspace import DBT_PROJECT, Workspace


def run_build(workspace: Workspace, dbt_options: Sequence[str]) -> None:
    """Exits the process with dbt's own status."""
    os.environ["NEEDSCOPE_HOME"] = str(workspace.create().root)
    # dbt creates its log folder even when it writes nothing there, and the package may be read-only.
    os.environ.setdefault("DBT_LOG_PATH", str(workspace.logs))
    project = str(DBT_PROJECT)
    cli(["build", "--project-dir", project, "--profiles-dir", project, *dbt_options], prog_name="needscope")
