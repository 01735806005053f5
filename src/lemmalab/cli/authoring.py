"""The commands that start and check a write-up."""

import re
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import click

from lemmalab.build.plan.discover import SHEET_NAME, SHEET_RULE, require_course
from lemmalab.cli.options import complete_target
from lemmalab.errors import InputError


class _Check(click.Command):
    """Takes a formula that starts with a minus sign for a formula, and not for options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options: list[str] = []
        targets: list[str] = []
        rest = iter(args)
        for argument in rest:
            if argument == "--":
                targets += rest
            elif re.match("-h$|--[a-z]{2}", argument):
                options += [argument, *islice(rest, argument == "--given")]
            else:
                targets.append(argument)
        if options[-1:] == ["--given"]:
            raise click.UsageError("Option '--given' requires an argument.", ctx)
        return super().parse_args(ctx, [*options, *["--"] * bool(targets), *targets])


@click.command(cls=_Check)
@click.argument("targets", nargs=-1, required=True, metavar="FORMULA | FILE...", type=click.Path())
@click.option("--given", multiple=True, metavar="G", help="What a symbol is. May be repeated.")
@click.option(
    "--suggest", is_flag=True, help="Draft a given block from the prose, and check nothing."
)
def check(targets: tuple[str, ...], given: tuple[str, ...], suggest: bool) -> None:
    """Check each step of a formula in TeX, or the formulas of write-ups. Needs no course.

    \b
      lemmalab check 'e^x \\ge 1 + x' --given 'x \\in \\R'
      lemmalab check report/week1/markov.md
    """
    from lemmalab.cli.check import check, suggest_givens

    if suggest:
        suggest_givens(targets, given)
    else:
        sys.exit(0 if check(targets, given) else 1)


@click.command()
@click.argument("target", metavar="SHEET/NAME", shell_complete=complete_target)
@click.option("--script", is_flag=True, help="With an experiment; or add one to this question.")
def new(target: str, script: bool) -> None:
    """Add a question: a write-up with a checked proof, which builds as it is."""
    from lemmalab.cli.scaffold import new_question

    require_course()
    for path in new_question(Path(), target, script):
        click.echo(f"Wrote {path}")


_KINDS = {
    "question": "starts or holds a question",
    "part": "starts or holds a part",
    "hint": "holds a hint",
    "solution": "holds a solution, or is a switch that shows them",
    "public": "is an environment, a command or a switch whose text students may see",
}


def _kind_options(command: Callable[..., None]) -> Callable[..., None]:
    for kind, meaning in reversed(_KINDS.items()):
        option = click.option(f"--{kind}", multiple=True, metavar="NAME", help=f"NAME {meaning}.")
        command = option(command)
    return command


@click.command("import")
@click.argument(
    "source", metavar="FILE.tex", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.argument("sheet")
@_kind_options
@click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Read files under this folder, and not only under the source's.",
)
@click.option("--all-marked", is_flag=True, help="No answer stands unmarked in a question's text.")
def import_(
    source: Path, sheet: str, root: Path | None, all_marked: bool, **names: tuple[str, ...]
) -> None:
    """Turn a LaTeX sheet into write-ups in report/SHEET/. Runs no TeX, and never overwrites."""
    from lemmalab.importer.sheet import NOTES, Options, import_sheet

    require_course()
    if not SHEET_NAME.fullmatch(sheet):
        raise InputError(f"'{sheet}' will not do: {SHEET_RULE}")
    kinds = {name.strip("\\*"): kind for kind, given in names.items() for name in given}
    notes = import_sheet(source, sheet, Path(), Options(root, kinds, all_marked))
    click.echo(notes.report(most=12), nl=False)
    click.echo(
        f"Wrote {len(notes.written)} files in report/{sheet}/; {NOTES} has these lists in full."
    )
    click.echo(f"Build it with `lemmalab run {sheet}`, and read what students would get.")


COMMANDS = (check, new, import_)
