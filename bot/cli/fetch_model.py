"""`tracetriage fetch-model`: for an image, or for a machine that can't reach the model's hub."""

import click

from ..embeddings import model_folder
from ..settings import load_settings
from ._progress import shown_status


@click.command()
def command() -> None:
    """Fetch the sentence model into DATA_DIR, and print its folder.

    On another machine, SENTENCE_MODEL can name a copy of that folder.
    """
    with shown_status(bars=False) as say:  # on a terminal, the hub's client draws its own
        say("Fetching the sentence model")
        folder = model_folder(load_settings(), fetch=True)
    click.echo(folder)
