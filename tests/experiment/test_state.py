import pytest

from lemmalab.experiment.state import snapshot


@pytest.mark.parametrize("depth", range(6))
def test_a_function_that_has_not_changed_has_the_same_snapshot_at_any_depth(depth):
    def function():
        return depth

    first = snapshot(function, depth)
    others = [[] for _ in range(100)]  # they take the places of any lists that it made and dropped
    assert snapshot(function, depth) == first
    del others
