"""`lemmalab preview`, and the runs that it starts."""

import os
import signal
import sys
import threading

import click

from lemmalab.build.plan.discover import require_course
from lemmalab.cli.options import set_option


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8460,
    metavar="N",
    help="Listen on this port (default: 8460); with 0, on any that is free.",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@set_option
def preview(port: int, no_open: bool, settings: tuple[str, ...]) -> None:
    """Show the report in a browser, and keep it current as you write.

    Formulas are checked and experiments are run as they change. Nothing is published.
    """
    from lemmalab.preview.command import preview_course

    require_course()
    preview_course(port, not no_open, settings)


@click.command(hidden=True)
def preview_run() -> None:
    """Run what a preview has asked for, as long as that holds this process's input open."""
    from lemmalab.build.request import Request
    from lemmalab.cli.run import run

    def follow(preview: int) -> None:
        os.read(preview, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=follow, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.nice(10)
    sys.exit(run(Request.receive()))


COMMANDS = (preview, preview_run)
