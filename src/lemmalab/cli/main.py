"""The `lemmalab` command. Each subcommand imports what it needs, so that `--help` is quick."""

import gc
import signal
import sys
from typing import Any

import click

from lemmalab.build.plan.discover import require_course
from lemmalab.build.stopping import INTERRUPTED
from lemmalab.cli import authoring, keeping, preview
from lemmalab.cli.options import complete_target, set_option
from lemmalab.errors import InputError, describe


class _Commands(click.Group):
    """Shows our own errors as one line: exit 2 for bad input, 1 for what the system refused."""

    def invoke(self, ctx: click.Context) -> Any:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo(INTERRUPTED, err=True)
            ctx.exit(130)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            click.echo(f"error: {describe(error)}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        finally:
            for number in (signal.SIGINT, signal.SIGTERM):  # all that is left is to clean up
                signal.signal(number, signal.SIG_IGN)
            gc.freeze()  # or Python would go through all that a plan holds, before it ends


class _Run(click.Command):
    """Keeps what follows `--` apart, for Snakemake."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta["snakemake"] = args[end + 1 :]
        ctx.meta["again"] = [argument for argument in args if argument != "--watch"]
        return super().parse_args(ctx, args[:end])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lemmalab", message="lemmalab %(version)s")
def main() -> None:
    """Build solution manuals in which each claim sits beside the evidence for it.

    Commands act on the course in the current folder. Start one with `lemmalab init DIR`.

    \b
    Exit status:
      0  all as expected
      1  a claim or a step came out otherwise, a job failed, or a difference was found
      2  bad input

    \b
    Shell completion (for zsh, write zsh_source):
      eval "$(_LEMMALAB_COMPLETE=bash_source lemmalab)"
    """


@main.command(cls=_Run)
@click.argument(
    "targets",
    nargs=-1,
    metavar="[SHEET | SHEET/EXPERIMENT]... [-- SNAKEMAKE ARGS]",
    shell_complete=complete_target,
)
@set_option
@click.option(
    "--cores",
    type=click.IntRange(min=1),
    metavar="N",
    help="Run N jobs at once (default: all cores).",
)
@click.option("--slurm", is_flag=True, help="Run the experiments on a Slurm cluster.")
@click.option("--watch", is_flag=True, help="Build again whenever a file is saved.")
@click.option("--questions", is_flag=True, help="Build only the edition for students.")
@click.pass_context
def run(
    ctx: click.Context,
    targets: tuple[str, ...],
    settings: tuple[str, ...],
    cores: int | None,
    slurm: bool,
    watch: bool,
    questions: bool,
) -> None:
    """Run what has changed, and publish the report in results/report.

    With SHEET, build that sheet; others are published only if they are current. With
    SHEET/EXPERIMENT, print its verdicts and its figure's path, and publish nothing.
    """
    require_course()
    if watch:
        from lemmalab.cli.watch import watch_course

        watch_course(ctx.meta["again"])
        return
    from lemmalab.build.request import Request
    from lemmalab.cli.run import run

    request = Request(
        targets, settings, ("questions",) if questions else ("solutions", "questions")
    )
    sys.exit(run(request, cores, slurm, ctx.meta["snakemake"]))


for command in (*authoring.COMMANDS, *preview.COMMANDS, *keeping.COMMANDS):
    main.add_command(command)
