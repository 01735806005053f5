"""A course's own rules behave as in any other Snakemake workflow."""

import re
import shutil
import zipfile
from itertools import groupby

import pytest
from courses import Course, cell, experiment

from lemmalab.locations import BUNDLED, WORKFLOW

pytestmark = pytest.mark.slow


def add(course, rules):
    course.write("Snakefile", course.read("Snakefile") + rules)


def test_a_failed_rule_leaves_no_output_and_changed_params_rerun(built):
    add(built, """
rule half:
    output: "half.txt"
    shell: "echo half > {output}; exit 1"
rule greet:
    output: "greet.txt"
    params: word="hello"
    shell: "echo {params.word} > {output}"
""")  # fmt: skip
    built.snakemake("-c1", "all", "half.txt", status=1)
    assert not (built / "half.txt").exists()
    built.snakemake("-c1", "all", "greet.txt")
    built.edit("Snakefile", "hello", "bonjour")
    built.snakemake("-c1", "all", "greet.txt")
    assert built.read("greet.txt") == "bonjour\n"


def test_the_largest_sheet_goes_first_and_a_rules_own_priority_before_it(course):
    course.write("report/a/q.md", "---\nlabel: 1\n---\n::: question\nWhy?\n:::\n")
    add(course, """
rule urgent:
    output: touch("urgent")
    priority: 1
""")  # fmt: skip
    log = course.snakemake("-c1", "--scheduler", "greedy", "all", "urgent").output
    started = re.findall(r"^    output: .*?\b(urgent|week1|a)\b", log, re.M)
    assert [name for name, _ in groupby(started)] == ["urgent", "week1", "a"]


def test_in_a_sheet_the_question_with_most_formulas_is_checked_first(course):
    for label, count in ((7, 1), (8, 3), (9, 2)):
        displays = "".join(f"$${k} > 0$$\n\n" for k in range(1, count + 1))
        text = f"---\nlabel: {label}\n---\n::: given\n:::\n::: question\n{displays}:::\n"
        course.write(f"report/week1/q{label}.md", text)
    log = course.snakemake("-c1", "--scheduler", "greedy").output
    assert re.findall(r"^    output: .*?/q-([789])/formulas", log, re.M) == ["8", "9", "7"]


def test_a_run_that_needs_nothing_of_the_course_ends_at_once(course):
    add(course, 'rule own:\n    output: touch("own")\n')
    course.run("--", "own")  # the scheduler's timers would hold it for an hour
    assert (course / "own").exists() and not (course / "results/report").exists()


def test_the_default_target_may_use_a_published_page_and_keys_of_its_own(course):
    course.edit("Snakefile", "course.targets,", 'course.targets, "copy.html",')
    course.write("config/config.yaml", "formats: html\nsite: {name: Ours}\nscales: 3\n")
    add(course, """
rule copy:
    input: "results/report/week1.html"
    output: "copy.html"
    params: name=config["site"]["name"] * config["scales"]
    shell: "(echo {params.name}; cat {input}) > {output}"
""")  # fmt: skip
    assert "3 claims: 3 hold" in course.run().output
    assert course.read("copy.html").startswith("OursOursOurs\n")
    assert "Nothing to be done" in course.snakemake("-c1").output
    course.edit("report/week1/coin.md", "Fair enough", "A zebra")
    course.snakemake("-c1", "copy.html")
    assert "A zebra" in course.read("copy.html")
    course.edit("Snakefile", "(echo", "(false; echo")
    assert "false; echo" in course.run(status=1).output
    course.call("verify")
    assert (
        "did you mean 'seed'"
        in course.snakemake("-c1", "--config", "sede=1", "seeds=2", status=2).output
    )


def test_a_failed_build_deletes_no_page_that_a_rule_asked_for(built):
    before = built.published
    built.edit("scripts/inner.py", "2", "2 // 0")
    built.snakemake("-c1", "results/report/week1.html", "results/claims.csv", status=1)
    assert built.published == before


@pytest.mark.parametrize("declared", ['"data/weights.csv")', '"data") / "weights.csv"'])
def test_a_rule_may_generate_a_declared_file(course, declared):
    course.edit("scripts/week2/weights.py", '"data/weights.csv")', declared)
    shutil.rmtree(course / "data")
    add(course, """
rule weights:
    output: "data/weights.csv"
    params: last=4
    shell: "(echo weight; seq {params.last}) > {output}"
""")  # fmt: skip
    course.run()
    assert "They total 10 in" in course.page("report/week2")
    assert "Nothing to be done" in course.snakemake("-c1").output
    course.edit("Snakefile", "last=4", "last=5")
    course.run()
    assert "They total 15 in" in course.page("report/week2")


@pytest.mark.parametrize("output", ['temp("data/weights.csv")', 'directory("data")'])
def test_generated_data_may_be_temporary_or_in_a_directory(course, output):
    shutil.rmtree(course / "data")
    shell = "mkdir -p data; (echo weight; echo 9) > data/weights.csv"
    add(course, f'rule weights:\n    output: {output}\n    shell: "{shell}"\n')
    for _ in range(2):
        course.run()
        assert "They total 9 in" in course.page("report/week2")


def test_the_manuals_example_builds_from_another_folder(course):
    manual = (BUNDLED / "docs/snakemake.md").read_text(encoding="utf-8")
    course.write("Snakefile", manual.split("```")[1].removeprefix("python"))
    above = Course(course.folder.parent)
    output = above.snakemake("-c2", "-s", "course/Snakefile", "--directory", "course").output
    assert "3 claims: 3 hold" in output
    assert zipfile.ZipFile(course / "week1.zip").namelist() == ["week1.html"]


def test_a_checkpoint_and_a_run_directive_may_follow_the_course(course):
    add(course, """
checkpoint listing:
    input: "results/claims.csv"
    output: "count.txt"
    run: shell("wc -l < {input} > {output}")
""")  # fmt: skip
    course.snakemake("-c2", "count.txt")
    assert course.read("count.txt").strip() == "4"


def test_configfile_and_the_snakefiles_own_config_are_honoured(built):
    built.write("config/term.yaml", "seed: 3\nscale: 2\nerror_rate: 1e-3\n")
    add(built, 'configfile: "config/term.yaml"\nconfig["scale"] = 4\n')
    built.run("--set", "seed=5")
    assert built.manifest["settings"] == {"seed": 5, "scale": 4, "error_rate": 1e-3}


@pytest.mark.parametrize("snakefile", [WORKFLOW, BUNDLED / "Snakefile"])
@pytest.mark.parametrize("renamed", ["", " as lab_*"])
def test_the_workflow_serves_as_a_module(course, snakefile, renamed):
    module = f'module lab:\n    snakefile: "{snakefile}"\n    config: {{"seed": 7}}\n'
    course.write("Snakefile", f"{module}use rule * from lab{renamed}\n")
    assert "3 claims: 3 hold" in course.snakemake("-c2").output
    assert course.manifest["settings"]["seed"] == 7


def test_the_workflows_own_snakefile_builds(course):
    assert "3 claims: 3 hold" in course.snakemake("-c2", "-s", WORKFLOW).output


def test_snakemakes_report_has_the_figures_and_the_verdicts(built):
    built.snakemake("--report", "report.zip")
    with zipfile.ZipFile(built / "report.zip") as report:
        files = {name.rpartition("/")[2]: report.read(name) for name in report.namelist()}
    assert files["claims.csv"] == (built / "results/claims.csv").read_bytes()
    assert files["squares.svg"] == (built / "results/report/figures/week1/squares.svg").read_bytes()


def test_an_experiment_has_its_own_threads(course):
    experiment(course, "import numba\ndef compute(params): return T(numba.get_num_threads())")
    assert cell(course) == "1"
    assert cell(course, "--set", "resources.s.e.threads=2") == "2"
    plan = course.run(
        "s/e", "--set", "resources.s.e={threads: 2, mem_mb: 77}", "--", "-nF", "-c4"
    ).output
    assert "threads: 2" in plan and "mem_mb=77" in plan


def test_an_experiment_is_held_to_its_memory(course):
    experiment(
        course, "import time\ndef compute(params): x = np.ones(10**8); time.sleep(1); return T(1)"
    )
    output = course.run("s/e", "--set", "resources.s.e.mem_mb=500", status=1).output
    assert "needs more than resources.s.e.mem_mb allows" in output
    assert cell(course, "--set", "resources.s.e.mem_mb=2000") == "1"


def test_an_experiment_is_held_to_its_time(course):
    experiment(course, "import time\ndef compute(params): time.sleep(800); return T(1)")
    output = course.run("s/e", "--set", "resources.s.e.runtime=1", status=1).output
    assert "needs more than resources.s.e.runtime allows" in output
