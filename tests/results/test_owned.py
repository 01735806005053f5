"""Only files that lemmalab wrote, and that are unchanged, are ever replaced or deleted."""

import itertools
import os
import shutil
import time
from pathlib import Path

import pytest

from lemmalab.errors import InputError
from lemmalab.results import owned
from lemmalab.results.digests import bytes_digest, folder_digests
from lemmalab.results.folders import open_export

OLD = {"a.html": b"old a", "gone/b.html": b"old b", "same.html": b"same"}
NEW = {"a.html": b"new a", "deep/c.html": b"new c", "same.html": b"same"}


def publish(site, files):
    for content in files.values():
        (site.parent / bytes_digest(content)).write_bytes(content)
    sources = {n: (str(site.parent / bytes_digest(c)), bytes_digest(c)) for n, c in files.items()}
    open_export(site).replace(sources)


def contents(site):
    return {name: (site / name).read_bytes() for name in folder_digests(site)}


@pytest.fixture
def site(tmp_path):
    publish(tmp_path / "site", OLD)
    return tmp_path / "site"


def test_the_users_other_files_stay(site):
    (site / "CNAME").write_bytes(b"mine")
    publish(site, NEW)
    assert contents(site) == NEW | {"CNAME": b"mine"} and not (site / "gone").exists()


@pytest.mark.parametrize("name", ["a.html", "gone/b.html", "deep/c.html"])
def test_a_file_of_the_users_is_refused_by_name(site, name):
    (site / name).parent.mkdir(exist_ok=True)
    (site / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=name):
        publish(site, NEW)
    assert contents(site) == OLD | {name: b"mine"}


def test_a_kill_at_any_step_leaves_one_version_for_the_next_command(tmp_path):
    seen = []
    for step in itertools.count():
        site = tmp_path / f"site{step}"
        publish(site, OLD)
        if (child := os.fork()) == 0:
            steps = itertools.count()

            def dying(function, step=step, steps=steps):
                return lambda *a, **k: os._exit(9) if next(steps) == step else function(*a, **k)

            owned.shutil.move, owned.shutil.copyfile = dying(shutil.move), dying(shutil.copyfile)
            Path.unlink, Path.write_bytes = dying(Path.unlink), dying(Path.write_bytes)
            publish(site, NEW)
            os._exit(0)
        if not os.waitpid(child, 0)[1]:
            break
        assert contents(site)["a.html"] in (b"old a", b"new a")
        open_export(site)
        seen.append(contents(site))
    assert OLD in seen and NEW in seen and all(found in (OLD, NEW) for found in seen)


def test_an_export_of_the_first_release_is_replaced_unless_it_was_edited(site):
    listing = site / ".lemmalab-export"
    listing.write_text("\n".join(OLD))
    publish(site, NEW)
    assert contents(site) == NEW
    listing.write_text("\n".join(NEW))
    os.utime(site / "a.html", (time.time() + 9, time.time() + 9))
    with pytest.raises(InputError, match=r"a\.html"):
        publish(site, OLD)
    with pytest.raises(InputError, match=r"a\.html"):  # nor is it left behind, with its solutions
        publish(site, {"same.html": b"same"})


@pytest.mark.parametrize("name", ["claims.csv", "history.csv", "report/index.html"])
@pytest.mark.slow
def test_a_first_run_destroys_nothing(course, name):
    mine = [f"results/{file}" for file in (name, "report/thesis.docx", "logs/a/b/run.log")]
    for path in mine:
        course.write(path, "mine")
    assert mine[0] in course.run("week2", status=1 if "/" in name else 2).output
    (course / mine.pop(0)).unlink()
    course.run("week2")
    course.call("prune", "--keep", "0", "--yes")
    assert [course.read(path) for path in mine] == ["mine", "mine"]


def test_the_handout_and_the_solutions_are_of_one_version(built):
    built.edit("report/week1/squares.md", "Is a square", "Is << squares.values.square >>")
    built.run()
    built.edit("report/week1/coin.md", "Fair enough", "Quite fair")
    built.run("--questions")  # the same handout, so the solutions may stay
    assert "exactly 36" in built.page("report/week1")
    output = built.run("--questions", "--set", "params.week1.squares.n=5").output
    assert "Is 100 larger" in built.page("questions/week1") and "another version" in output
    assert built.manifest["sheets"] == ["week2"]
    assert not (built / "results/report/week1.html").exists()
