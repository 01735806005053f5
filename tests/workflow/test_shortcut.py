"""After one edit, `lemmalab run` does without Snakemake, unless that has something to decide."""

import os
import shutil
import signal

import pytest
from courses import Course, gate, wait_until

LOG = "results/logs/lemmalab-snakemake.log"


@pytest.fixture
def edited(built):
    (built / LOG).unlink()
    built.edit("scripts/week1/squares.py", "default=3", "default=4")
    return built


def test_an_edited_experiment_gives_what_snakemake_gives(edited, tmp_path):
    other = Course(shutil.copytree(edited.folder, tmp_path / "other"))
    assert edited.run().simulated == {"compute week1/squares"}
    assert not (edited / LOG).exists()
    other.snakemake("--cores", "2")
    assert edited.published == other.published
    assert "exactly 64" in edited.page("report/week1")
    assert edited.snakemake("--cores", "2").tasks == set()


@pytest.mark.parametrize("reason", ["resources", "profile", "variable"])
def test_snakemake_runs_a_job_that_it_has_a_say_in(edited, reason):
    environment = dict(os.environ)
    if reason == "resources":
        edited.write("config/config.yaml", "formats: [html]\nresources.week1.squares.mem_mb: 2000")
    else:
        folder = "workflow/profiles/default" if reason == "profile" else "mine"
        edited.write(f"{folder}/config.yaml", "retries: 1\n")
        environment |= {"SNAKEMAKE_PROFILE": folder} if reason == "variable" else {}
    assert edited.run(env=environment).simulated == {"compute week1/squares"}
    assert (edited / LOG).exists()


def test_a_failure_is_located_and_leaves_the_last_report(edited):
    before = edited.published
    edited.edit("scripts/week1/squares.py", "scaled(params.n)", "scaled(params.n) // 0")
    output = edited.run(status=1).output
    assert "scripts/week1/squares.py:9" in output
    assert edited.published == before


@pytest.mark.parametrize(
    "sign", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda s: s.name
)
def test_a_stopped_run_ends_at_once_and_the_next_finishes_it(edited, tmp_path, sign):
    gate(edited, "scripts/week1/squares.py", "compute", tmp_path)
    process = edited.start()
    wait_until((tmp_path / "begun").exists)
    process.send_signal(sign)
    assert "Traceback" not in process.communicate(timeout=30)[0]
    assert process.returncode
    (tmp_path / "go").touch()
    assert edited.run().simulated == {"compute week1/squares"}
    assert "exactly 64" in edited.page("report/week1")
