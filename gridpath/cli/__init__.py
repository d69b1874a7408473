"""The command line. Each command is a module, imported only when it is run or listed."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module

import click

import gridpath
from gridpath.cli.output import abandon, is_closed_pipe, say
from gridpath.errors import GridError, explain

COMMANDS = (
    "solve",
    "min-walls",
    "tradeoff",
    "field",
    "batch",
    "scen",
    "stress",
    "info",
    "generate",
    "cache",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:  # --help and --version print from here
            return super().parse_args(ctx, args)
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            abandon(sys.stdout)
            ctx.exit(0)

    def invoke(self, ctx: click.Context) -> object:
        try:  # Click would turn a closed pipe or Ctrl-C into status 1, so catch them first.
            status = super().invoke(ctx)
            sys.stdout.flush()
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            abandon(sys.stdout)
            return 0
        except KeyboardInterrupt:
            return 130
        return status


@click.group("gridpath", _Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(gridpath.__version__, message="gridpath %(version)s")
def cli() -> None:
    """Exact shortest paths on grids where up to K walls may be broken.

    \b
    Example:
      gridpath solve map.txt --k 10
    """


def main(arguments: Sequence[str]) -> int:
    """Run a command and return its exit status. Whatever a user got wrong becomes one line."""
    try:
        return cli.main(arguments, "gridpath", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "gridpath"
        words = (re.sub("(.{200}).+", r"\1...", word) for word in error.format_message().split())
        say(f"{' '.join(words)} (see {where} --help)")
    except click.Abort:
        return 130
    except (GridError, OSError, MemoryError) as error:
        say(explain(error))
        abandon(sys.stdout)
    return 2
