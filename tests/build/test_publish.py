"""The list of the sheets to publish."""

import pytest

from lemmalab.build.settings.publish import read_list
from lemmalab.build.settings.written import from_assignment, from_file
from lemmalab.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(text, *assignments):
        (tmp_path / "c.yaml").write_bytes(text.encode())
        later = (setting for one in assignments for setting in from_assignment(one))
        return read_list([*from_file(tmp_path / "c.yaml"), *later], ["01", "no", "Week3"])

    return read


@pytest.mark.parametrize(
    "text",
    [
        "publish: {solutions: [01, no], questions: [Week3]}",
        "\ufeffPublish:\r\n  Solutions:\r\n  - 01\r\n  - no\r\n\r\n  questions: week3\r\n",
        "publish.solutions: 01, no, 01\npublish.questions: ['Week3']",
    ],
)
def test_any_spelling_gives_the_same_list(read, text):
    assert read(text) == (("01", "no"), ("Week3",))
    assert read(text, "publish.solutions=[]") == ((), ("Week3",))


@pytest.mark.parametrize("text", ["", "publish:", "publish: []", "publish:\n  solutions:\n"])
def test_no_list_names_no_sheet(read, text):
    assert read(text) == ((), ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("publish: [01]", "c.yaml:1: publish: this is set as"),
        ("publish: true", "this is set as"),
        ("publish:\n  solution: [01]", "c.yaml:2: .* did you mean 'solutions'"),
        ("publish:\n  solutions: [week33]", "c.yaml:2: .* did you mean 'Week3'"),
        ("publish:\n  solutions: {01: false}", "must be a list"),
        ("publish:\n  solutions: [01]\n  questions: [01]", "c.yaml:3: .* under solutions too"),
        ("publish:\n  questions: []\n  questions: [01]", "set twice"),
    ],
)
def test_a_slip_is_refused_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
