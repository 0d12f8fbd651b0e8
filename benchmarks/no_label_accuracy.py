"""A build of Qiuyi with no labels, against the model-labelled sample, which the build never sees."""

import duckdb

from benchmarks.commands import data_folder, empty_workspace, run

# The sample calls every disease outside the three cardiovascular groups `other`.
ACCURACY = """
    with truth as (unpivot read_csv($sample) on disease_group, need into name task value label)
    select task, count(*), avg((truth.label = case
        when task = 'need' then found.label
        when found.label in ('cardiovascular_abnormalities', 'heart_diseases', 'vascular_diseases') then found.label
        else 'other'
    end)::integer)
    from truth
    inner join raw.posts as posts on posts.position + 1 = truth.row
    inner join marts.post_labels as found using (post_id, task)
    group by task order by task
"""


def main() -> None:
    qiuyi = data_folder() / "qiuyi"
    with empty_workspace() as workspace:
        run("needscope", "import", qiuyi / "train_data.txt", "--source", "qiuyi")
        run("dbt", "build")
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            results = connection.execute(ACCURACY, {"sample": str(qiuyi / "model_labelled_sample.csv")}).fetchall()
    for task, count, accuracy in results:
        margin = 1.96 * (accuracy * (1 - accuracy) / count) ** 0.5
        print(f"{task}: {accuracy:.3f} ± {margin:.3f} on {count} posts")


if __name__ == "__main__":
    main()
