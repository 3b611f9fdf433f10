"""The `tracetriage` command. Each public module here is one subcommand, and is imported only when it is called."""

import ast
import gc
import importlib
import os
import pkgutil
from pathlib import Path
from typing import Any

import click

from ..domain.errors import UserError

# The matrices are small, so more threads would only spin. NumPy reads this when a subcommand first imports it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Pydantic would look through every installed package for plugins, and show them the private texts that it checks.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
YOUNG_OBJECTS = 20_000  # between collections; at Python's 700, they take a twentieth of a replay


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # What imports make lives until the end, so the collector would only walk it again and again.
        gc.disable()
        command: click.Command = importlib.import_module(f".{cmd_name.replace('-', '_')}", __name__).command
        gc.freeze()
        gc.enable()
        gc.set_threshold(YOUNG_OBJECTS)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """From their docstrings, as importing them all would take seconds."""
        listed = [click.Command(name, help=_docstring(name)) for name in self.list_commands(ctx)]
        click.Group(commands=listed).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error


def _docstring(name: str) -> str | None:
    module = ast.parse(Path(__file__).with_stem(name.replace("-", "_")).read_bytes())
    return next(ast.get_docstring(it) for it in module.body if isinstance(it, ast.FunctionDef) and it.name == "command")


@click.group(cls=Subcommands)
@click.version_option(package_name="tracetriage")
def main() -> None:
    """Triage GitHub issues by their stack traces."""
