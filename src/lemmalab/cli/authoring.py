"""The commands that start and check a write-up."""

import re
import sys
from itertools import islice
from pathlib import Path

import click

from lemmalab.build.plan.discover import require_course
from lemmalab.cli.options import complete_target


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
def check(targets: tuple[str, ...], given: tuple[str, ...]) -> None:
    """Check each step of a formula in TeX, or the formulas of write-ups. Needs no course.

    \b
      lemmalab check 'e^x \\ge 1 + x' --given 'x \\in \\R'
      lemmalab check report/week1/markov.md
    """
    from lemmalab.cli.check import check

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


COMMANDS = (check, new)
