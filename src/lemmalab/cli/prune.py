"""`lemmalab prune`: show what would go, ask, and free it."""

from collections import Counter

import click

from lemmalab.build.build import plain_build
from lemmalab.build.request import Request
from lemmalab.results.versions import unfinished
from lemmalab.results.versions.prune import surplus


def prune_results(keep: int, yes: bool) -> None:
    build = plain_build(Request())
    build.pool.stop()
    results = {task: build.survey.artifact(task) for task in build.plan.planner.tasks.values()}
    found = surplus(keep, {artifact.folder for artifact in results.values() if artifact})
    for note in unfinished.folders():
        click.echo(f"Keeping the work of an unfinished run; to give it up, delete {note}")
    if not (found.versions or found.folders or found.logs):
        click.echo("Nothing to free.")
        return
    size = f"{found.size() / 1e6:.1f} MB"
    click.echo(f"This frees {size}:")
    for version in found.versions:
        click.echo(f"  version {version.id}  {version.time}")
    for parent, count in Counter(folder.parent for folder in found.folders).items():
        click.echo(f"  {count} folder(s) in {parent}")
    if found.logs:
        click.echo(f"  {len(found.logs)} log(s)")
    if not yes:
        click.confirm("Delete them?", abort=True)
    found.delete()
    click.echo(f"Freed {size}.")
