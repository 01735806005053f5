"""The commands that start a course, hand it out, and keep its versions."""

import sys
from itertools import islice
from pathlib import Path

import click

from lemmalab.build.plan.discover import require_course
from lemmalab.cli.options import complete_target, set_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--blank", is_flag=True, help="Start from one small question.")
def init(folder: Path, blank: bool) -> None:
    """Start a course in DIR, as a copy of the bundled one."""
    from lemmalab.cli.scaffold import init_course

    init_course(folder, blank)


class _Export(click.Command):
    """Gives --questions every name that follows it.

    Click would give it the first alone, and take the others for sheets whose solutions are wanted.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt: list[str] = []
        has_begun, rest = False, iter(args)
        for argument in rest:
            has_begun |= argument.partition("=")[0] == "--questions"
            if argument in ("--questions", "--set"):
                spelt += [argument, *islice(rest, 1)]
            elif has_begun and not argument.startswith("-"):
                spelt += ["--questions", argument]
            else:
                spelt += [argument] if argument != "--" or not has_begun else []
        return super().parse_args(ctx, spelt)


@click.command(cls=_Export, options_metavar="")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("sheets", nargs=-1, metavar="[SHEET]... [OPTIONS]", shell_complete=complete_target)
@click.option(
    "--questions",
    multiple=True,
    metavar="SHEET...",
    shell_complete=complete_target,
    help="Add these sheets without their solutions. It takes every name after it.",
)
@click.option("--listed", is_flag=True, help="Export what `publish` in config.yaml lists.")
@set_option
def export(
    folder: Path,
    sheets: tuple[str, ...],
    questions: tuple[str, ...],
    listed: bool,
    settings: tuple[str, ...],
) -> None:
    """Write to DIR these sheets' solutions, and nothing of the others.

    \b
      lemmalab export ../site week1 --questions week2

    Builds them first if need be, and writes nothing if a verdict is not as expected. Exporting to
    the same DIR again replaces the earlier export, and leaves your own files there alone.
    """
    from lemmalab.cli.export import export_sheets

    require_course()
    sys.exit(export_sheets(folder, sheets, questions, listed, settings))


@click.command()
def versions() -> None:
    """List the stored versions, newest first."""
    from lemmalab.results.versions.listing import list_versions

    require_course()
    click.echo("\n".join(list_versions()))


@click.command()
@click.argument("a")
@click.argument("b")
def diff(a: str, b: str) -> None:
    """Say what differs between two versions, and why.

    A and B are version ids (or their first digits), results folders, or published reports.
    """
    from lemmalab.results.versions.diff import compare

    lines, differ = compare(a, b)
    click.echo("\n".join(lines))
    sys.exit(int(differ))


@click.command()
def verify() -> None:
    """Check every stored file against its hash."""
    from lemmalab.results import lock
    from lemmalab.results.versions.verify import verify_results

    require_course()
    with lock.held():
        faults, checked = verify_results()
    for fault in faults:
        click.echo(fault)
    found = (
        f"{len(faults)} fault(s); `lemmalab run` rebuilds what it needs" if faults else "all whole"
    )
    click.echo(f"Checked {checked} artifacts and the published files: {found}.")
    sys.exit(1 if faults else 0)


@click.command()
@click.option(
    "--keep",
    type=click.IntRange(min=0),
    required=True,
    metavar="N",
    help="Keep the newest N versions.",
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def prune(keep: int, yes: bool) -> None:
    """Free the space of older versions.

    What the published version, the current settings or an unfinished run need is kept too.
    """
    from lemmalab.cli.prune import prune_results

    require_course()
    prune_results(keep, yes)


COMMANDS = (init, export, versions, diff, verify, prune)
