import io

import pytest

import lemmalab as ll

SQUARES = "scripts/week1/squares.py"


def test_each_call_sees_the_files_as_they_are_now(course):
    assert ll.run(course / SQUARES).tables["values"]["x"][0] == 6
    course.edit("scripts/inner.py", "2", "3")
    result = ll.run(course / SQUARES, params={"n": 5})
    assert result.tables["values"]["x"][0] == 15
    assert result.outcomes["grows"].verdict == "holds"


@pytest.mark.slow
def test_joblibs_processes_see_the_files_as_they_are_now(course):
    course.edit(SQUARES, "def compute", "import joblib\ndef f(n): return scaled(n)\ndef compute")
    course.edit(SQUARES, "scaled(params.n)", "joblib.Parallel(2)([joblib.delayed(f)(3)])[0]")
    assert ll.run(course / SQUARES).tables["values"]["x"][0] == 6
    course.edit("scripts/inner.py", "2", "30")
    assert ll.run(course / SQUARES).tables["values"]["x"][0] == 90


def test_a_figure_keeps_the_courses_style_until_it_is_saved(course):
    course.write("report/templates/figure.mplstyle", "axes.prop_cycle: cycler(color=['abcdef'])")
    course.edit(SQUARES, '"o"', '"o", color="C0"')
    ll.run(course / SQUARES).figure().savefig(svg := io.StringIO(), format="svg")
    assert "#abcdef" in svg.getvalue()


def test_an_error_keeps_its_traceback(course):
    course.edit("scripts/inner.py", "2", "2 // 0")
    with pytest.raises(ZeroDivisionError) as caught:
        ll.run(course / SQUARES)
    assert caught.traceback[-1].path.name == "inner.py"
