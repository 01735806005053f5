"""A script of claims' functions in the workflow, and what an edit to it reruns."""

import re
import shutil

import pytest

import lemmalab as ll

PATH = "scripts/week1/short.py"
SCRIPT = '''
import lemmalab as ll

@ll.claim(n=[4, 5, 6])
def powers(n):
    """Squares fall behind."""
    return n**2, "<=", 2**n

@ll.claim(p=[0.1, 0.2])
def coin(p, rng):
    """Heads are rare."""
    return rng.random(1000) < p, "<=", 0.5
'''


@pytest.fixture
def short(built):
    built.write(PATH, SCRIPT)
    return built


def stages(run):
    return {task.split()[0] for task in run.tasks}


@pytest.mark.slow
def test_each_edit_reruns_only_what_it_can_change(short):
    assert "2 claims: 2 hold" in short.run("week1/short").output
    short.edit(PATH, "Heads are rare.", "Heads are uncommon.")
    assert stages(short.run("week1/short")) == {"judge"}
    short.edit(PATH, "import lemmalab as ll", "import lemmalab as ll  # a comment")
    assert stages(short.run("week1/short")) == set()
    short.edit(PATH, "[4, 5, 6]", "[4, 5, 7]")
    assert short.run("week1/short").simulated == {"compute week1/short"}
    short.write(
        PATH, short.read(PATH) + "\ndef plot_coin(tables, figure):\n    figure.subplots()\n"
    )
    assert stages(short.run("week1/short")) == {"plot"}
    short.run("--set", "scale=3")
    assert "Heads are uncommon." in short.read("results/claims.csv")
    in_process = ll.run(short / PATH, scale=3).tables["coin"]["hits"].tolist()
    assert [int(row["hits"]) for row in short.table("week1/short/coin")] == in_process


@pytest.mark.slow
def test_an_edit_to_a_statement_that_gives_the_bound_turns_the_verdict(short):
    short.edit(PATH, '"""Squares fall behind."""', r'''r"$n^2 \le 2^n$"''')
    short.edit(PATH, 'n**2, "<=", 2**n', "n**2")
    assert "2 claims: 2 hold" in short.run("week1/short").output
    short.edit(PATH, "2^n$", "2^{n - 1}$")
    assert "1 refuted" in short.run("week1/short", status=1).output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def coin", "def powers", "short.py:4: the name 'powers' is taken"),
        ("def coin", "def sample", "short.py:9: the name 'sample' is taken"),
        ("@ll.claim(p=", "@print\n@ll.claim(p=", "short.py:9: put @ll.claim first"),
        ("n=[4, 5, 6]", "m=[4]", "short.py:3: 'm' is neither an argument nor an option"),
        ('    """Heads are rare."""\n', "", "short.py:8: claim 'coin': its statement is its doc"),
        ("return n**2,", "return 1 / (n - 5),", "short.py:6: claim 'powers': at n=5"),
    ],
)
def test_a_mistake_is_told_by_its_line(short, old, new, message):
    short.edit(PATH, old, new)
    run = short.run("week1/short", status=2 if "taken" in message or "first" in message else 1)
    assert f"scripts/week1/{message}" in run.output and "Traceback" not in run.output


@pytest.mark.slow
def test_the_first_claim_with_a_figure_draws_that_of_the_script(short):
    def figure(name):
        (path,) = (short / "results/artifacts/week1/short").glob(f"*/{name}.svg")
        return path.read_bytes()

    constant = '@ll.claim\ndef small():\n    """It is."""\n    return 1, "<", 2\n\n'
    short.edit(PATH, "@ll.claim(n=", constant + "@ll.claim(n=")
    short.run("week1/short")
    assert figure("short") == figure("short.powers") != figure("short.coin")
    assert ll.run(short / PATH).figure().axes[0].get_xlabel() == "$n$"


@pytest.mark.slow
def test_sympy_is_loaded_only_for_a_script_that_uses_it(short):
    loaded = '\nimport sys\nprint("algebra:", any(n[1:] == "ympy" for n in sys.modules))\n'
    for more, expected in (("", False), ("import sympy\nsympy.Symbol('x')\n", True)):
        short.write(PATH, SCRIPT + more + loaded)
        short.run("week1/short")
        logs = "".join(log.read_text() for log in (short / "results/logs").rglob("*short*/*.log"))
        assert set(re.findall(r"algebra: (\w+)", logs)) == {str(expected)}
        shutil.rmtree(short / "results/logs")
