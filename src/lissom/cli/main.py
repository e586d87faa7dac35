"""The ``lissom`` command."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from lissom.cli import points
from lissom.cli.analysis import cluster, report
from lissom.cli.dynamics import md, relax
from lissom.cli.evaluate import evaluate
from lissom.cli.path import path
from lissom.cli.predict import predict
from lissom.cli.rebuild import rebuild
from lissom.cli.research import generate, reweight
from lissom.cli.sample import sample
from lissom.cli.train import dataset, finetune, train
from lissom.settings.cores import allowance
from lissom.settings.errors import LissomError
from lissom.settings.progress import log

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Everyday": [sample, predict, path, evaluate, report, cluster, rebuild, relax, md],
    "Research": [generate, reweight, dataset, train, finetune],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)
app.add_typer(points.app, name="points", rich_help_panel="Research")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lissom {version('lissom')}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Protein conformational ensembles from one structure, in seconds."""


class _Notes(logging.Handler):
    """Looks up standard error anew for each note, so that a progress bar can make room for it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def run() -> None:
    """The entry point of a process of its own."""
    # Importing PyTorch makes very many objects and no garbage. Searching them for some, then and
    # at exit, would take over half a second.
    gc.set_threshold(200_000, 50, 50)
    atexit.register(gc.freeze)
    if allowance() < (os.cpu_count() or 1):  # the libraries would count the machine's cores
        os.environ.setdefault("OMP_NUM_THREADS", str(allowance()))
    main()


def main(arguments: list[str] | None = None) -> None:
    """Run the command. A user's mistake ends it with one line and a non-zero status."""
    log.handlers = [_Notes()]
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        sys.exit(app(arguments, prog_name="lissom", standalone_mode=False))
    except LissomError as error:
        message, status = str(error), 1
    except typer.TyperException as error:
        message, status = f"{error.format_message().rstrip('.')}; see lissom --help", 2
    print("lissom:", *message.split("\n"), file=sys.stderr)
    sys.exit(status)
