"""Real processes, really killed: the same command then finishes with the same bytes."""

import os
import shutil
import signal
import subprocess

import pytest
from courses import Course, Run, gate, small_course, wait_until


def seals(course):
    return {
        path: path.stat().st_mtime_ns for path in (course / "results").glob("[ab]*/*/*/*/*.sha256")
    }


@pytest.mark.parametrize(
    ("finished", "kill", "sign"),
    [
        (0, os.killpg, signal.SIGKILL),
        (2, os.kill, signal.SIGKILL),
        (3, os.killpg, signal.SIGINT),
        (5, os.kill, signal.SIGTERM),
        (6, os.kill, signal.SIGINT),
        (8, os.killpg, signal.SIGKILL),
        (12, os.killpg, signal.SIGKILL),  # the last task, so during publication
    ],
)
def test_a_stopped_run_is_finished_by_the_same_command(course, built_once, finished, kill, sign):
    process = course.start()
    wait_until(
        lambda: (course / "results/logs/snakemake.log").exists() and len(seals(course)) >= finished
    )
    kill(process.pid, sign)
    assert "Traceback" not in process.communicate()[0]
    done = seals(course)
    assert "damaged" not in course.run().output
    assert done.items() <= seals(course).items()
    assert course.published == Course(built_once).published
    assert "all whole" in course.call("verify").output


def test_plain_snakemake_needs_no_unlocking_after_a_kill(course, tmp_path):
    gate(course, "scripts/week1/coin.py", "sample", tmp_path)
    process = course.start("--cores", "2", command=["snakemake"])
    wait_until((tmp_path / "begun").exists)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    (tmp_path / "go").touch()
    assert "3 claims: 3 hold" in course.snakemake("--cores", "2").output


def test_ctrl_c_ends_a_long_job_at_once(course, tmp_path):
    gate(course, "scripts/week1/coin.py", "sample", tmp_path)
    process = course.start()
    wait_until((tmp_path / "begun").exists)
    os.killpg(process.pid, signal.SIGINT)
    output = process.communicate(timeout=60)[0]
    assert process.returncode == 130
    assert "Interrupted" in output and "error" not in output


def test_a_second_run_or_a_prune_is_refused(course, tmp_path):
    gate(course, "scripts/week1/coin.py", "sample", tmp_path)
    process = course.start()
    wait_until((tmp_path / "begun").exists)
    refusals = [
        course.run(status=2),
        course.snakemake("--cores", "1", status=2),
        course.call("prune", "--keep", "0", "--yes", status=2),
    ]
    (tmp_path / "go").touch()
    assert "3 claims: 3 hold" in Run(process.communicate()[0]).output
    assert all("another run is using this course" in run.output for run in refusals)


@pytest.mark.parametrize("kilobytes", [40, 200, 700])
def test_a_full_disk_loses_nothing(course, built_once, kilobytes):
    if os.geteuid() or not shutil.which("unshare"):
        pytest.skip("needs root, to mount a small disk")
    (course / "results").mkdir()
    script = f"""
        mount -t tmpfs -o size={kilobytes}k small results
        "$0" run; echo "first: $?"
        mount -o remount,size=50m results
        "$0" run && cp -r results ../copy"""
    command = ["unshare", "--mount", "sh", "-c", script]
    output = course.call(prefix=command).output
    assert "No space left on device" in output and "first: 1" in output
    assert "damaged" not in output
    subprocess.run(
        ["diff", "-r", course / "../copy/report", built_once / "results/report"], check=True
    )


def test_a_path_with_spaces_and_accents(tmp_path, built_once):
    course = small_course(tmp_path / "l'été (2) {x} & co")
    course.run()
    assert course.published == Course(built_once).published
