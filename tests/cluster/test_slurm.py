"""The workflow on a real Slurm."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from courses import Course, gate, small_course, wait_until

from lemmalab.locations import BUNDLED

pytestmark = pytest.mark.xdist_group("slurm")


@dataclass(frozen=True)
class Cluster:
    folder: Path
    inside: dict  # the options that run a command where it can reach the cluster

    def ask(self, *command):
        command = [*self.inside["prefix"], *command]
        return subprocess.check_output(command, env=self.inside["env"], text=True)

    def jobs(self):
        """Those that have ended, each as its fields."""
        lines = (self.folder / "jobs.txt").read_text().splitlines()
        return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines]


@pytest.fixture
def cluster():
    if os.geteuid() or not all(
        map(shutil.which, ("slurmctld", "slurmd", "munged", "sbatch", "ip"))
    ):
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2")
    namespaces = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    script = Path(__file__).with_name("cluster.sh")
    with tempfile.TemporaryDirectory() as folder:  # short, since a socket's path is
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*namespaces, "bash", script, folder], **pipes) as daemons:
            assert daemons.stdout.readline() == "ready\n"
            changed = {
                "SLURM_CONF": f"{folder}/slurm.conf",
                "PATH": f"{folder}/bin:{os.environ['PATH']}",
            }
            prefix = ["nsenter", f"--net=/proc/{daemons.pid}/ns/net"]
            yield Cluster(Path(folder), {"prefix": prefix, "env": os.environ | changed})


def test_both_nodes_work_and_give_the_local_bytes(cluster, tmp_path):
    local, remote = small_course(tmp_path / "local"), small_course(tmp_path / "on the clustér")
    local.run("--set", "scale=25")
    remote.run("--slurm", "--set", "scale=25", "--set", "batches_per_job=6", **cluster.inside)
    assert remote.published == local.published
    jobs = cluster.jobs()
    assert {job["NodeList"] for job in jobs} == {"n1", "n2"}
    assert len(jobs) == 5  # four full jobs; the last batch and both computes share one


def test_the_bundled_course_gives_the_same_bytes_through_the_profile(cluster, bundled, tmp_path):
    Course(tmp_path).call("init", "course")
    course = Course(tmp_path / "course")
    partition = ("--default-resources", "slurm_partition=second")
    course.snakemake("--profile", "workflow/profiles/slurm", *partition, **cluster.inside)
    assert course.published == Course(bundled).published
    assert {job["Partition"] for job in cluster.jobs()} == {"second"}


def test_a_cancelled_job_is_retried_with_more(cluster, course, tmp_path):
    gate(course, "scripts/week1/coin.py", "sample", tmp_path)
    process = course.start("week1/coin", "--slurm", "--set", "scale=10", **cluster.inside)
    try:
        wait_until((tmp_path / "begun").exists)
        job, memory, minutes = cluster.ask("squeue", "--noheader", "--format=%A %m %l").split()
        cluster.ask("scancel", job)
        ask = ("squeue", "--noheader", "--states=RUNNING", "--format=%A %m %l")
        again = wait_until(lambda: (row := cluster.ask(*ask).split()) and row[0] != job and row)
    finally:
        (tmp_path / "go").touch()
        output = process.communicate()[0]
    assert process.returncode == 0 and "1 claim: 1 hold" in output
    assert (memory, minutes, *again[1:]) == ("1000M", "3:00", "2000M", "9:00")
    assert [job["JobState"] for job in cluster.jobs()] == ["CANCELLED", "COMPLETED"]


def test_a_crash_on_a_node_is_named_and_the_others_finish(cluster, course):
    course.edit("scripts/inner.py", "return 2", "return 2 // 0")
    run = course.run("--slurm", status=1, **cluster.inside)
    assert "scripts/inner.py:2: ZeroDivisionError" in run.output
    assert {"compute week2/weights", "sample week1/coin"} <= run.tasks


def test_a_python_with_a_space_in_its_path_works_locally_and_is_refused_for_slurm(
    cluster, course, tmp_path
):
    (tmp_path / "mon énv").symlink_to(sys.prefix)
    python = tmp_path / "mon énv/bin/python"
    output = course.call(
        "-m", "lemmalab", "run", "--slurm", program=python, status=2, **cluster.inside
    ).output
    assert "cannot cope" in output
    profile = BUNDLED / "workflow/profiles/slurm"
    output = course.call(
        "-m", "snakemake", "--profile", profile, program=python, status=2, **cluster.inside
    ).output
    assert "cannot cope" in output
    assert cluster.jobs() == []
    assert "3 claims: 3 hold" in course.call("-m", "lemmalab", "run", program=python).output
