"""Import plus a cold build of Qiuyi, beside the plain script; then a second build with nothing changed."""

from statistics import median

from benchmarks.commands import data_folder, empty_workspace, run

ROUNDS = 3


def main() -> None:
    qiuyi = data_folder() / "qiuyi"
    ours, peers = [], []
    for _ in range(ROUNDS):
        peer = run("python", "benchmarks/paper_script.py", qiuyi)
        with empty_workspace():
            imported = run("needscope", "import", qiuyi / "train_data.txt", "--source", "qiuyi")
            cold, second = (run("dbt", "build", "--select", "+need_by_disease") for _ in range(2))
        ours.append(imported.seconds + cold.seconds)
        peers.append(peer.seconds)
        idle = all(words in second.output for words in ("tokenized 0 posts", "nothing has changed", "scored 0 posts"))
        print(
            f"plain script {peer.seconds:.1f} s, {peer.peak_gigabytes:.2f} GB; import {imported.seconds:.1f} s + "
            f"cold build {cold.seconds:.1f} s, {max(imported.peak_gigabytes, cold.peak_gigabytes):.2f} GB; "
            f"second build {second.seconds:.1f} s, trained and scored nothing: {idle}"
        )
    print(f"medians: {median(ours):.1f} s against {median(peers):.1f} s, a ratio of {median(ours) / median(peers):.2f}")


if __name__ == "__main__":
    main()
