"""`lemmalab preview` as a server, and as a process among others."""

import os
import re
import shutil
import signal
import socket

import psutil
import pytest
from courses import gate, wait_until


def main_of(course, name):
    return re.search("<main.*</main>", course.read(f"results/{name}"), re.S)[0]


def test_it_serves_only_the_report_and_only_to_this_machine(built, preview, tmp_path):
    built.write("report/week1/notes.txt", "linked")
    built.edit("report/week1/coin.md", "Fair enough.", "See [notes](notes.txt).")
    opened = tmp_path / "opened"
    built.write("../browser", f'#!/bin/sh\necho "$1" > {opened}\n')
    (tmp_path / "browser").chmod(0o755)
    served = preview(built, opens=True, env=os.environ | {"BROWSER": str(tmp_path / "browser")})
    wait_until(lambda: opened.exists() and served.url("week1.html") in opened.read_text())
    sockets = psutil.Process(served.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    for path, text in {
        "": "Checked solutions",
        "questions/": "week2.html",
        "claims.csv": "squares.grows",
        "source/week1/coin.html": "draws",
        "data/week1/coin/claims/fair.csv": "holds",
        "figures/week1/squares.svg": "<svg",
        "files/week1/report/week1/notes.txt": "linked",
    }.items():
        status, found = served.get(path, Host=f"localhost:{served.port}")
        assert (path, status, text in found) == (path, 200, True)
    for path in (
        "Snakefile",
        "config/config.yaml",
        "report/week1/coin.md",
        "files/week1/report/week1/coin.md",
        "data/week1/coin/params.json",
        "data/week1/coin/../../../../../../data/weights.csv",
        "-/../server.py",
        "questions/files/week1/report/week1/notes.txt",
        "questions/data/week1/coin/flips.csv",
        "questions/source/week1/coin.html",
        "questions/claims.csv",
        "other/week1.html",
    ):
        assert (path, served.get(path)[0]) == (path, 404)
    for path in ("week1.html", "claims.csv", "-/events?path=week1.html", "-/preview.js"):
        assert served.get(path, Host="course.example") == (400, "Invalid host header")


def test_a_port_in_use_is_an_error(course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        output = course.call("preview", "--port", port, "--no-open", status=2).output
    assert f"port {port} is in use" in output


@pytest.mark.slow
def test_a_course_that_was_never_built_comes_to_the_pages_of_a_build(course, preview, tmp_path):
    course.call("new", "week3/means")
    gate(course, "scripts/week1/squares.py", "compute", tmp_path)
    served = preview(course)
    page = served.main("week1.html")
    assert "Is a square larger?" in page
    assert page.count('class="outdated"') >= 2
    (tmp_path / "go").touch()
    wait_until(lambda: "pending" not in served.main("week3.html"))
    course.edit("report/week3/means.md", r"&\ge 0", r"&\ge -1")  # which the preview checks itself
    wait_until(lambda: "<mn>1</mn>" in served.main("week3.html"))
    names = ("week1.html", "week2.html", "week3.html")
    wait_until(lambda: not any("pending" in served.main(name) for name in names))
    assert not (course / "results/report").exists()
    shutil.rmtree(course / ".snakemake/lemmalab/pages", ignore_errors=True)
    assert not course.run().simulated
    for name in names:
        assert served.main(name) == main_of(course, f"report/{name}")
        assert served.main(f"questions/{name}") == main_of(course, f"questions/{name}")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_nothing_outlives_it(built, preview, tmp_path, number):
    gate(built, "scripts/week1/squares.py", "compute", tmp_path)
    served = preview(built)
    wait_until((tmp_path / "begun").exists)
    family = psutil.Process(served.process.pid).children(recursive=True)
    assert len(family) > 3
    served.process.send_signal(number)
    assert served.process.wait(60) == (-number if number == signal.SIGKILL else 130)

    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(map(is_running, family)), 30)


@pytest.mark.slow
def test_an_experiment_that_is_edited_again_is_stopped(built, preview, tmp_path):
    before = built.read("scripts/week1/squares.py")
    gate(built, "scripts/week1/squares.py", "compute", tmp_path)
    served = preview(built)
    wait_until((tmp_path / "begun").exists)
    built.write("scripts/week1/squares.py", before.replace("default=3", "default=4"))
    wait_until(lambda: "<mn>64</mn>" in served.main("week1.html"))


@pytest.mark.slow
def test_it_gives_way_to_a_run_and_takes_up_its_results(built, preview, tmp_path):
    gate(built, "scripts/week1/squares.py", "compute", tmp_path)
    built.edit("scripts/inner.py", "return 2", "return 3")
    served = preview(built)
    wait_until((tmp_path / "begun").exists)
    family = psutil.Process(served.process.pid).children()
    (behind,) = (one for one in family if "preview-run" in one.cmdline())
    run = built.start()
    wait_until(lambda: not behind.is_running())
    built.edit("report/week2/weights.md", "They total", "Meanwhile they total")
    wait_until(lambda: "Meanwhile" in served.main("week2.html"))
    (tmp_path / "go").touch()
    output = run.communicate(timeout=120)[0]
    assert (run.returncode, "compute week1/squares" in output) == (0, True), output
    wait_until(lambda: "<mn>81</mn>" in served.main("week1.html"))
    assert "error" not in served.log.read_text()


@pytest.mark.slow
def test_a_course_with_rules_and_settings_of_its_own(built, preview):
    (built / "data/weights.csv").rename(built / "data/raw.txt")
    rules = """
config["params"] = {"week1": {"squares": {"n": 5}}}

rule weights:
    input: "data/raw.txt"
    output: "data/weights.csv"
    shell: "grep -v '#' {input} > {output}"
"""
    built.write("Snakefile", built.read("Snakefile") + rules)
    served = preview(built)
    assert "<mn>36</mn>" not in served.main("week1.html")
    wait_until(lambda: "<mn>100</mn>" in served.main("week1.html"))
    wait_until(lambda: "total <math><mn>3</mn>" in served.main("week2.html"))
    built.edit("data/raw.txt", "2", "7")
    wait_until(lambda: "total <math><mn>8</mn>" in served.main("week2.html"))
    built.write("data/raw.txt", "# grep fails if it finds no line")
    wait_until(lambda: "returned non-zero exit status" in served.log.read_text())
    assert 'total <span class="unknown">' in served.main("week2.html")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_a_drawing_is_made_behind_the_page(built, preview):
    served = preview(built)
    drawing = "Drawn:\n\n```tikz\n\\draw (0, 0) circle (1);\n```"
    built.edit("report/week1/coin.md", "Fair enough.", drawing)
    wait_until(lambda: "Drawn:" in served.main("week1.html"))
    blank = served.main("week1.html")
    built.run()
    wait_until(lambda: served.main("week1.html") == main_of(built, "report/week1.html") != blank)
