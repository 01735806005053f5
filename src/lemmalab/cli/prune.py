"""`lemmalab prune`: show what would go, ask, and free it."""

from collections import Counter

import click

from lemmalab.store import lock
from lemmalab.versions import unfinished
from lemmalab.versions.prune import surplus


def prune_results(keep: int, yes: bool) -> None:
    with lock.held():
        found = surplus(keep)
        for note in unfinished.folders():
            click.echo(f"Keeping the work of an unfinished run; to give it up, delete {note}")
        if not found.versions and not found.folders:
            click.echo("Nothing to free.")
            return
        size = f"{found.size() / 1e6:.1f} MB"
        click.echo(f"This frees {size}:")
        for version in found.versions:
            click.echo(f"  version {version.id}  {version.time}")
        for parent, count in Counter(folder.parent for folder in found.folders).items():
            click.echo(f"  {count} folder(s) in {parent}")
        if not yes:
            click.confirm("Delete them?", abort=True)
        found.delete()
        click.echo(f"Freed {size}.")
