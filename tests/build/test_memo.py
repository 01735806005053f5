"""What is remembered between runs: right after any damage, and of a bounded size."""

import random

import pytest

from lemmalab.build.fingerprint.memo import Memo


def run(path, keys, version="1"):
    """Ask for these as a run does, and give those that had to be computed."""
    memo, computed = Memo(path, version), []
    for key in keys:
        value = f"{version} {key} " * 2000
        assert memo.get(key, lambda: computed.append(key) or value) == value  # noqa: B023
    memo.save()
    return computed


def test_an_edit_adds_to_the_file_and_its_undoing_computes_nothing(tmp_path):
    path = tmp_path / "memo"
    run(path, "abc")
    before = path.read_bytes()
    assert run(path, "abd") == ["d"]
    assert path.read_bytes().startswith(before)
    assert run(path, "abc") == []
    assert run(path, "abc", version="2") == ["a", "b", "c"]


def test_the_file_stays_small_and_keeps_what_each_run_needs(tmp_path):
    path, lasting = tmp_path / "memo", [f"k{n}" for n in range(50)]
    run(path, lasting)
    first = path.stat().st_size
    for edit in range(300):
        assert run(path, [*lasting, f"e{edit}"]) == [f"e{edit}"]
        assert path.stat().st_size < 1.5 * first + 1_100_000


def test_a_run_that_needs_little_forgets_nothing_of_a_whole_one(tmp_path):
    path, whole = tmp_path / "memo", [f"k{n}" for n in range(200)]
    run(path, whole)
    run(path, ["other"])
    assert run(path, whole) == []


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_file_gives_no_wrong_value_and_is_mended(tmp_path, seed):
    path, rng = tmp_path / "memo", random.Random(seed)
    for keys in ("ab", "abc", "abcd"):
        run(path, keys)
    content = bytearray(path.read_bytes())
    at = rng.choice([rng.randrange(50), rng.randrange(len(content))])
    content[at:] = b"" if seed % 2 else bytes([content[at] ^ 1]) + content[at + 1 :]
    path.write_bytes(content)
    assert run(path, "abcd")
    assert run(path, "abcd") == []
