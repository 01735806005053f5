"""Which saves are noticed."""

import shutil
import threading
from queue import SimpleQueue

import pytest

from lemmalab.build.watching import saves


@pytest.fixture
def watch(course, monkeypatch):
    """Gives a function that writes a file, and returns the names noticed up to and with it."""
    monkeypatch.chdir(course.folder)
    stop, noticed, threads = threading.Event(), SimpleQueue(), []

    def start(inputs):
        def listen():
            for paths in saves(lambda: frozenset(inputs), stop):
                noticed.put(paths)

        def save(name):
            course.write(name, "saved")
            names = set()
            while (course / name).resolve() not in (paths := noticed.get(timeout=30)):
                names |= paths
            return {path.name for path in names | paths}

        def begins_anew():
            while noticed.get(timeout=30):
                pass

        threads.append(threading.Thread(target=listen))
        threads[0].start()
        begins_anew()
        return save, begins_anew

    yield start
    stop.set()
    threads[0].join()


def test_output_and_editors_files_are_no_saves(course, watch):
    course.write("results/report/old.html", "")
    course.write(".venv/lib/old.py", "")
    save, _ = watch([])
    for name in ("results/report/a.html", ".venv/lib/a.py", "run.log", "data/.a.swp", "data/a~"):
        course.write(name, "")
    assert save("report/week1/coin.md") == {"coin.md"}


def test_a_declared_file_counts_whatever_its_name_and_place(course, watch):
    names = ["data/loss.log", ".hidden/x.csv", "results/mine.csv", "../elsewhere/x.csv"]
    for name in (*names, "runs/old.log"):
        course.write(name, "")
    save, _ = watch([*names, "runs", "data/to-come.out"])
    course.write("../elsewhere/other.csv", "")
    for name in (*names, "runs/new.log", "data/to-come.out"):
        assert "other.csv" not in save(name)


def test_links_are_followed_and_their_targets_may_be_replaced(course, watch, tmp_path):
    shutil.move(course / "report/week2", tmp_path / "week2")
    (course / "report/week2").symlink_to(tmp_path / "week2")
    (course / "scripts/inner.py").rename(tmp_path / "inner.py")
    (course / "scripts/inner.py").symlink_to(tmp_path / "inner.py")
    save, _ = watch([])
    (tmp_path / "inner.py").unlink()
    assert save("../inner.py") == {"inner.py"}
    assert "weights.md" in save("../week2/weights.md")


def test_new_folders_and_new_inputs_come_to_be_watched(course, watch):
    course.write("../elsewhere/x.csv", "")
    save, begins_anew = watch(inputs := [])
    shutil.rmtree(course / "report/week2")
    course.write("report/week2/deep/a.md", "")
    begins_anew()
    inputs.append("../elsewhere/x.csv")
    begins_anew()
    assert "a.md" in save("report/week2/deep/a.md")
