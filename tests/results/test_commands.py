"""versions, diff, verify and prune, on real results."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from courses import Course, gate, wait_until

from lemmalab.results.digests import folder_digests, format_checksums

FORMAT_1 = Path(__file__).with_name("format1")


def stored(course, pattern):
    return next((course / "results").glob(pattern))


@pytest.mark.slow
def test_versions_are_listed_newest_first(built):
    first = built.manifest["id"]
    built.run("--set", "params.week1.squares.n=4")
    _, newest, oldest = built.call("versions").output.splitlines()
    assert newest.startswith(f"* {built.manifest['id']}") and "params.week1.squares.n=4" in newest
    assert oldest.startswith(f"  {first}") and "3/3 as expected" in oldest
    built.run()
    assert built.call("versions").output.splitlines()[1].startswith(f"* {first}")


def test_the_commit_is_recorded_and_changes_no_published_byte(built):
    first = built.published
    assert built.manifest["commit"] is None
    git = ["git", "-C", built.folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "scripts"], ["commit", "-m", "Start"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    built.run()
    assert (
        built.manifest["commit"]
        == subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    )
    assert built.published == first


@pytest.mark.slow
def test_diff_says_what_changed_and_why(built, tmp_path):
    first = built.manifest["id"]
    published = shutil.copytree(built / "results/report", tmp_path / "published")
    assert "No difference" in built.call("diff", published, "results").output
    built.edit("scripts/inner.py", "2", "0.125")
    built.edit("data/weights.csv", "2", "7")
    built.run("--set", "params.week1.squares.n=4", "--set", "seed=2", status=1)
    by_id = built.call("diff", first[:6], built.manifest["id"], status=1).output
    for line in (
        "seed: 0 -> 2",
        "week1/squares.n: 3 -> 4",
        "scripts/inner.py: changed (week1/squares)",
        "data/weights.csv: changed",
        "total in row 1, 3 -> 8",
        "week1/squares.grows: holds (numeric, expected holds) -> refuted",
    ):
        assert line in by_id
    assert Course(tmp_path).call("diff", published, built / "results", status=1).output == by_id


def test_diff_sees_a_table_edited_after_publication(built, tmp_path):
    published = Course(shutil.copytree(built / "results/report", tmp_path / "published"))
    published.edit("data/week1/squares/values.csv", "36", "37")
    assert "37 -> 36" in built.call("diff", published.folder, "results", status=1).output
    assert "neither a folder nor a version" in built.call("diff", "zzz", "results", status=2).output


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("artifacts/week1/squares/*/values.csv", lambda path: path.write_text("x,square\n6,99\n")),
        ("artifacts/week1/squares/*/outcomes.json", Path.unlink),
        ("artifacts/week1/squares/*/compute.sha256", lambda path: path.write_text("")),
        ("artifacts/week1/coin/*/merge.sha256", lambda path: shutil.rmtree(path.parent)),
        ("builds/week1/solutions/*/week1.html", lambda path: path.write_text("cut sho")),
    ],
)
@pytest.mark.slow
def test_a_damaged_artifact_is_named_set_aside_and_rebuilt(built, pattern, harm):
    first, path = built.published, stored(built, pattern)
    harm(path)
    set_aside, name = path.parent.exists(), str(path.parent.relative_to(built.folder))
    assert name in built.call("verify", status=1).output
    run = built.run()
    assert name in run.output and len(run.tasks) == 1
    assert (built / name.replace("results/", "results/damaged/")).exists() == set_aside
    assert built.published == first
    built.call("verify")


def test_verify_finds_a_table_that_was_rebuilt_with_other_contents(built):
    table = stored(built, "artifacts/week1/squares/*/values.csv")
    table.write_text("x,square\n6,99\n")
    checksums = format_checksums(folder_digests(table.parent, (".csv", ".json")))
    table.with_name("compute.sha256").write_bytes(checksums)
    fault, _ = built.call("verify", status=1).output.splitlines()
    assert "values.csv: rebuilt with other contents" in fault


@pytest.mark.slow
def test_a_damaged_batch_never_reaches_a_merge(course):
    course.run("week1/coin", "--set", "batches_per_job=1")
    batch = stored(course, "artifacts/week1/coin/*/sample.sha256").with_name("flips.csv")
    batch.write_text(batch.read_text().replace("1000", "9000"))
    assert "is damaged" in course.run("--set", "scale=2", "--set", "batches_per_job=1").output
    assert course.table("week1/coin/flips")[0]["trials"] == "2000"


@pytest.mark.parametrize(
    "name", ["report/week1.html", "questions/week1.html", "claims.csv", "manifest.json"]
)
def test_a_changed_published_file_is_found_and_kept_until_it_is_deleted(built, name):
    before = built.read(f"results/{name}")
    built.write(f"results/{name}", "my notes")
    assert f"results/{name} has changed" in built.call("verify", status=1).output
    assert f"results/{name}: has been changed" in built.run(status=2).output
    assert built.read(f"results/{name}") == "my notes"
    (built / f"results/{name}").unlink()
    built.run()
    assert built.read(f"results/{name}") == before


@pytest.mark.slow
def test_prune_asks_first_and_keeps_what_is_needed(built):
    for n in (4, 5, 6):
        built.run("--set", f"params.week1.squares.n={n}")
    files = set((built / "results").rglob("*"))
    assert "This frees" in built.call("prune", "--keep", "2", input="n\n", status=1).output
    assert set((built / "results").rglob("*")) == files
    built.call("prune", "--keep", "2", input="y\n")
    assert len(list((built / "results/versions").iterdir())) == 2
    built.call("verify")
    assert built.run("--set", "params.week1.squares.n=5").tasks == set()
    assert built.run().tasks == set()  # the current settings, though their version went
    assert built.run("--set", "params.week1.squares.n=4").simulated == {"compute week1/squares"}


@pytest.mark.slow
def test_prune_spares_an_unfinished_run(built, tmp_path):
    gate(built, "scripts/week2/weights.py", "compute", tmp_path)
    settings = ("--set", "scale=3", "--set", "batches_per_job=1", "--cores", "2")
    process = built.start(*settings)
    wait_until(lambda: len(list((built / "results").glob("artifacts/*/*/*/merge.sha256"))) == 2)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert "unfinished run" in built.call("prune", "--keep", "0", "--yes").output
    (tmp_path / "go").touch()
    assert built.run(*settings).simulated == {"compute week2/weights"}
    assert "unfinished" not in built.call("prune", "--keep", "0", "--yes").output


def test_a_newer_format_is_refused_by_every_command(built):
    version = built.manifest["id"]
    built.write("results/manifest.json", json.dumps({"format": 2}))
    commands = [
        ["run"],
        ["versions"],
        ["verify"],
        ["prune", "--keep=0", "--yes"],
        ["diff", "results", version],
    ]
    for command in commands:
        assert "has format 2" in built.call(*command, status=2).output


def test_results_of_format_1_open_whole(course):
    shutil.copytree(FORMAT_1, course / "results")
    assert "all whole" in course.call("verify").output
    _, newer, older = (line[2:14] for line in course.call("versions").output.splitlines())
    assert "total in row 1, 3 -> 8" in course.call("diff", older, newer, status=1).output
    assert "No difference" in course.call("diff", "results/report", newer).output
    course.run()
    assert len(course.call("versions").output.splitlines()) > 3
    course.call("verify")


@pytest.mark.slow
def test_searches_are_compared_by_their_worst_case(built):
    script = """
        import os
        import lemmalab as ll

        def compute(params):
            shift = float(os.environ["texshift".upper()])
            sides = lambda x: (1.0 if 0.3 < x + shift < 0.5 else 0.5, 2.0 + (shift > 0.2))
            return {"worst": ll.search(sides, x=ll.reals(0, 1))}

        def claims(tables):
            yield ll.inequality("below", "It is below.", tables["worst"], "lhs", "<=", "rhs")
        """
    # A variable that a job inherits, read past the fingerprint, stands for another processor.
    built.write("scripts/week2/hunt.py", script)
    versions = []
    for shift in ("0", "0.1", "0.25"):
        shutil.rmtree(built / "results/artifacts/week2/hunt", ignore_errors=True)
        shutil.rmtree(built / "results/builds/week2", ignore_errors=True)
        built.run(env=os.environ | {"TEXSHIFT": shift})
        versions.append(shutil.copytree(built / "results/report", built / f"../{shift}"))
    assert "a search that tried" in built.page("report/week2")
    assert "found other points" in built.call("diff", *versions[:2]).output
    assert "week2/hunt/worst" in built.call("diff", versions[0], versions[2], status=1).output
