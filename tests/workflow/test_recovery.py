"""Real processes, really killed: the same command then finishes with the same bytes."""

import os
import shutil
import signal
import subprocess

import psutil
import pytest
from courses import Course, Run, experiment, gate, small_course, wait_until

pytestmark = pytest.mark.slow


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
        lambda: (
            (course / "results/logs/lemmalab-snakemake.log").exists()
            and len(seals(course)) >= finished
        )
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


@pytest.mark.parametrize(
    ("command", "kill", "sign"),
    [
        (("lemmalab", "run"), os.killpg, signal.SIGINT),
        (("lemmalab", "run"), os.kill, signal.SIGTERM),
        (("lemmalab", "run"), os.kill, signal.SIGKILL),
        (("lemmalab", "run"), os.killpg, signal.SIGKILL),
        (("lemmalab", "run", "--watch"), os.kill, signal.SIGTERM),
        (("snakemake", "-c2"), os.kill, signal.SIGTERM),
    ],
)
def test_no_job_outlives_its_run(course, command, kill, sign):
    experiment(
        course,
        """
        import subprocess
        def compute(params):
            child = subprocess.Popen(["sleep", "600"], start_new_session=True)
            with open("HERE/pids", "w") as file:
                file.write(f"{os.getpid()} {child.pid}")
            return T(sum(range(10**15)))  # one call, which heeds no signal
        """,
    )
    process = course.start(command=command)
    pids = wait_until(lambda: (course / "pids").exists() and course.read("pids").split())
    kill(process.pid, sign)
    output = process.communicate(timeout=60)[0]
    wait_until(lambda: not any(map(is_running, pids)), seconds=20)
    if sign != signal.SIGKILL:
        assert process.returncode == 130
        assert "Interrupted" in output and "error:" not in output


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_log_keeps_its_start_and_its_end_and_prune_frees_it(course):
    experiment(course, "def compute(params): print('first', 'x' * 10**8, 'last'); return T(1)")
    course.run("s/e")
    (log,) = (course / "results/logs/s/e").iterdir()
    assert log.stat().st_size < 2e6
    assert all(word in log.read_text() for word in ("first", "bytes are left out", "last"))
    course.call("prune", "--keep", "0", "--yes")
    assert not log.exists()


def test_without_flock_a_dead_runs_lock_blocks_no_one(course, tmp_path):
    course.write("../site/sitecustomize.py", """
        import errno, fcntl
        def flock(*_): raise OSError(errno.ENOSYS, "Function not implemented")
        fcntl.flock = flock
        """)  # fmt: skip
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    gate(course, "scripts/week1/coin.py", "sample", tmp_path)
    process = course.start(**options)
    wait_until((tmp_path / "begun").exists)
    assert "results/.lock: another run" in course.run(status=2, **options).output
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    (tmp_path / "go").touch()
    assert "3 claims: 3 hold" in course.run(**options).output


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
