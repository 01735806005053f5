import re
from pathlib import Path
from typing import Literal

import pytest

import lemmalab as ll
from lemmalab.build.settings import written as entries
from lemmalab.build.settings.model import ExperimentSettings, resolve
from lemmalab.build.settings.validate import validate
from lemmalab.errors import InputError


class Params(ll.Params):
    n: int = ll.Field(default=1, ge=1)
    step: float = 0.5
    shuffle: bool = True
    sizes: tuple[int, ...] = ()
    label: str = ""
    order: Literal[1, 2] = 1
    limit: int | None = 3


def read(written):
    settings, overrides = resolve(written, {"Week1": ["coin"]})
    return settings, validate(Params, overrides.get(("Week1", "coin"), ExperimentSettings()).params)


def from_text(text):
    Path("c.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read(entries.from_file(Path("c.yaml")))


@pytest.fixture(autouse=True)
def _in_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("n", "1e6", 10**6),
        ("n", "1_000_000", 10**6),
        ("n", "2.5E+3", 2500),
        ("n", "010", 10),
        ("n", "9007199254740993", 2**53 + 1),
        ("step", "1e-3", 0.001),
        ("step", "2", 2.0),
        ("shuffle", "false", False),
        ("shuffle", "False", False),
        ("shuffle", "no", False),
        ("sizes", "[1, 1e3, 2_000]", (1, 1000, 2000)),
        ("label", "2.10", "2.10"),
        ("label", "no", "no"),
        ("order", "2", 2),
        ("limit", "null", None),
        ("limit", "1e2", 100),
    ],
)
def test_a_value_means_the_same_wherever_it_is_written(name, text, value):
    from snakemake.cli import parse_config

    nested = f"{{week1: {{coin: {{{name}: {text}}}}}}}"
    results = [
        from_text(f"params:\n  week1:\n    coin:\n      {name}: {text}\n"),
        from_text(f"params.week1.coin.{name}: {text}"),
        read(entries.from_assignment(f"params.week1.coin.{name}={text}")),
        read(entries.from_assignment(f"params={nested}")),
        read(entries.from_mapping(parse_config([f"params={nested}"]), "--config")),
    ]
    for _, params in results:
        assert getattr(params, name) == value and type(getattr(params, name)) is type(value)


@pytest.mark.parametrize(
    "text",
    [
        "scale: 20\nformats: [html]\nparams:\n  week1:\n    coin:\n      n: 5\n",
        "\ufeffscale: 20\r\nformats: [html]\r\nparams:\r\n  week1: {coin: {n: 5}}\r\n\r\n",
        "---\n\nScale : '20'  # more\nFORMATS: HTML\nParams:\n\tWEEK1:\n\t\tCoin:\n\t\t\tn:\t5  ",
        '{"scale": 2e1, "formats": ["html"], "params": {"week1": {"coin": {"n": 5.0}}}}',
    ],
)
def test_a_file_as_people_save_it(text):
    settings, params = from_text(text)
    assert (settings.scale, settings.formats, params.n) == (20, ("html",), 5)


@pytest.mark.parametrize("text", ["", "# nothing\n", "params:\n", "params: {week1: {coin: }}"])
def test_an_empty_file_or_group_gives_the_defaults(text):
    settings, params = from_text(text)
    assert (settings.seed, settings.scale, settings.error_rate, params.n) == (0, 1, 1e-6, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nscael: 2", "c.yaml:2: scael: unknown key: did you mean 'scale'?"),
        ("seed: 1\nseed: 2", "c.yaml:2: seed: is set twice, first at c.yaml:1"),
        ("params: {week1: {coin: {n: 1}}}\nparams.week1.coin.n: 2", "is set twice"),
        ("scale: 0", "c.yaml:1: scale: should be greater than or equal to 1"),
        ("scale: 1.5", "scale: should be a valid integer"),
        ("scale: true", "scale: should be a valid integer"),
        ("scale: 1e999999999", "scale: should be a valid integer"),
        ("scale: 1e6", "less than or equal to 100000"),
        ("scale:", "but is empty"),
        ("error_rate: nan", "error_rate: should be a finite number"),
        ("error_rate: .nan", "error_rate: should be a valid number"),
        ("error_rate: 0,001", "but is '0,001'"),
        ("formats: [html, docx]", "'html', 'tex' or 'pdf'"),
        ("params.week2.coin.n: 1", "there is no sheet 'week2': did you mean 'Week1'?"),
        ("params: {week1: {con: {}}}", "there is no experiment 'con': did you mean 'coin'?"),
        ("params.week1.coin.stpe: 1", "params.week1.coin.stpe: unknown key: did you mean 'step'?"),
        ("params.week1.coin.step: inf", "should be a finite number"),
        ("params.week1.coin.sizes: [1, x]", "sizes: should be a valid integer, but is 'x'"),
        ("params.week1.coin: 3", "params.SHEET.EXPERIMENT.NAME"),
        ("resources.week1.coin.thread: 2", "unknown key: did you mean 'threads'?"),
        ("resources: {week1: {coin: {mem_mb: 8G}}}", "mem_mb: should be a valid integer"),
        ("seed: 1\nscale: [1\n", "c.yaml:3: not valid YAML"),
        ("scale=2", "c.yaml:1: must be lines of the form `key: value`"),
        ("seed: &a [*a]", "has more than 100,000 values"),
        ("scale: 2".encode("utf-16"), "c.yaml:1: is not UTF-8 text"),
    ],
)
def test_bad_settings_are_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        from_text(text)


def test_an_override_is_checked_before_anything_runs(course):
    output = course.run("--set", "params.week1.squares.n=0", status=2).output
    assert "--set: params.week1.squares.n: should be greater than or equal to 1" in output
    assert "did you mean 'week1'" in course.run("wek1", status=2).output
    assert not (course / "results/artifacts").exists()
