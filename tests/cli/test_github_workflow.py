"""What `init` writes for git and GitHub. The workflow's shell steps run as a runner runs them."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from courses import BIN, Course

from lemmalab.cli.scaffold import init_course

WORKFLOW = ".github/workflows/course.yml"


@pytest.fixture
def fresh(tmp_path):
    init_course(tmp_path / "course", blank=True)
    return Course(tmp_path / "course")


def workflow(course):
    return yaml.safe_load(course.read(WORKFLOW))


def step(course, name, status=0, programs=BIN, **variables):
    """Its log, and its outputs."""
    (script,) = (
        s["run"] for s in workflow(course)["jobs"]["check"]["steps"] if s.get("name") == name
    )
    runner = course / "../runner"
    shutil.rmtree(runner, ignore_errors=True)
    runner.mkdir()
    (runner / "output").touch()
    environment = os.environ | workflow(course)["env"] | {"IS_PRIVATE": "true"} | variables
    environment |= {"RUNNER_TEMP": str(runner), "GITHUB_OUTPUT": str(runner / "output")}
    environment["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    log = course.call("-e", "-c", script, program="bash", env=environment, status=status).output
    return log, dict(line.split("=", 1) for line in (runner / "output").read_text().splitlines())


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_it(fresh):
    fresh.call(WORKFLOW, program="actionlint")
    fresh.edit(WORKFLOW, "outputs.has_site", "outputs.has_sight")
    assert "has_sight" in fresh.call(WORKFLOW, program="actionlint", status=1).output


def test_only_the_export_leaves_the_job_that_sees_the_solutions(fresh):
    whole = workflow(fresh)
    check = whole["jobs"]["check"]
    actions = {s["uses"].split("@")[0]: s["with"] for s in check["steps"] if "uses" in s}
    assert actions.pop("actions/upload-pages-artifact") == {
        "path": "${{ steps.export.outputs.site }}"
    }
    assert actions.keys() == {"actions/checkout", "actions/setup-python"}
    assert whole["permissions"] == {"contents": "read"} and "permissions" not in check


def test_files_that_are_there_are_kept(tmp_path, capsys):
    course = Course(tmp_path)
    course.write(".gitignore", "mine")
    course.write(WORKFLOW, "mine")
    init_course(tmp_path, blank=True)
    assert course.read(".gitignore") == course.read(WORKFLOW) == "mine"
    assert "results/" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({"url": "file:///clone", "dir_info": {}}, ""),
        ({"url": "https://example.org/l.whl?token=1", "archive_info": {}}, ""),
        (
            {"url": "https://example.org/l", "vcs_info": {"vcs": "git", "commit_id": "ab12"}},
            "git+https://example.org/l@ab12",
        ),
    ],
)
def test_it_names_the_commit_that_lemmalab_came_from(record, source, tmp_path, monkeypatch, capsys):
    Course(tmp_path).write("lemmalab-1.dist-info/direct_url.json", json.dumps(record))
    Course(tmp_path).write("lemmalab-1.dist-info/METADATA", "Name: lemmalab")
    monkeypatch.syspath_prepend(tmp_path)
    init_course(tmp_path / "course", blank=True)
    assert workflow(Course(tmp_path / "course"))["env"]["LEMMALAB_SOURCE"] == source
    assert ("LEMMALAB_SOURCE" in capsys.readouterr().out) == (not source)


@pytest.mark.slow
def test_lemmalab_is_installed_from_its_source_and_never_by_name(fresh, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    (fresh / "vendor").mkdir()
    with zipfile.ZipFile(fresh / "vendor/lemmalab-9-py3-none-any.whl", "w") as wheel:
        about = "lemmalab-9.dist-info"
        wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: lemmalab\nVersion: 9\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")

    def install(source, status):
        # The folder stands for an index, in which a bare name would be found.
        index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "vendor", "LEMMALAB_SOURCE": source}
        return step(fresh, "Install lemmalab", status, tmp_path / "env/bin", **index)[0]

    assert "Set LEMMALAB_SOURCE" in install("", 1)
    install("lemmalab", 1)
    assert not list(tmp_path.glob("env/lib/*/site-packages/lemmalab*"))
    install("vendor/lemmalab-9-py3-none-any.whl", 0)
    assert list(tmp_path.glob("env/lib/*/site-packages/lemmalab-9.dist-info"))


@pytest.mark.slow
def test_a_term_of_pushes(fresh):
    fresh.edit("config/config.yaml", "[html, tex, pdf]", "[html]")
    assert "all as expected" in step(fresh, "Check every sheet")[0]
    assert step(fresh, "Export the listed sheets")[1] == {}
    fresh.call("init", program="git")
    untracked = fresh.call("status", "--porcelain", "-uall", program="git").output
    assert WORKFLOW in untracked and "results" not in untracked and ".snakemake" not in untracked

    fresh.call("new", "sheet2/draft")
    fresh.write(
        "report/sheet2/wrong.md",
        "---\nlabel: 2\n---\n::: given\n:::\n::: question\nWhy?\n:::\n"
        "::: solution\n$$987654 = 1$$\n:::\n",
    )
    fresh.edit("config/config.yaml", "questions: []", "questions: [sheet1]")
    assert "987654" in step(fresh, "Check every sheet", 1)[0]
    assert "987654" not in step(fresh, "Check every sheet", 1, IS_PRIVATE="false")[0]
    site = Path(step(fresh, "Export the listed sheets", IS_PRIVATE="false")[1]["site"])
    assert sorted(path.name for path in site.glob("[!.]*")) == ["index.html", "sheet1.html"]
    assert (site / "sheet1.html").read_text() == fresh.read("results/questions/sheet1.html")

    fresh.edit("config/config.yaml", "solutions: []", "solutions: [sheet2]")
    assert step(fresh, "Export the listed sheets", 1, IS_PRIVATE="false") == ("", {})
