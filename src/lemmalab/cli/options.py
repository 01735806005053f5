"""Options and completions that several commands share."""

import click

from lemmalab.build.plan.discover import discover


def complete_target(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    sheets = discover()
    names = [*sheets, *(f"{name}/{script}" for name, s in sheets.items() for script in s.scripts)]
    return [name for name in names if name.startswith(start)]


set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override a setting: seed, scale, batches_per_job, error_rate, formats, "
    "params.SHEET.EXPERIMENT.NAME or resources.SHEET.EXPERIMENT.NAME. May be repeated.",
)
