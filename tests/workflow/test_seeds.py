"""The verdicts owe nothing to the seed."""

import shutil

import pytest
from courses import Course

from lemmalab.results.versions.manifest import claims

pytestmark = pytest.mark.slow


def test_ten_other_seeds_give_the_same_verdicts(bundled, tmp_path):
    course = Course(shutil.copytree(bundled, tmp_path / "course"))
    first = claims(course.manifest)
    for seed in range(1, 11):
        assert course.run("--set", f"seed={seed}", "--set", "formats=html").simulated
        assert claims(course.manifest) == first
