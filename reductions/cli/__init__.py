"""The command line: arguments go in, the library is called, and files, messages and an exit code come out.

Start at `main`, below, and then at `compiling.py`, the default command. `_COMMANDS` says which module has each of the
others. They share `options.py`, `input_options.py` and `output_options.py`, and print through `terminal.py`.
The docstring of a command is its `--help`.
"""

from __future__ import annotations

import os
import shlex
import sys
import warnings
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from gadgets import TileError
from reductions.cli.options import plugin_option
from reductions.cli.terminal import complain, say, showing_progress
from reductions.puzzles import plugins
from reductions.puzzles.catalogue import find_puzzle
from reductions.support.errors import InputWarning, ReductionsError
from reductions.support.files import is_file

_ERROR = 2  # the exit code for bad input or usage
_INTERRUPTED = 130  # as in a shell, after Ctrl-C
_COMMANDS = {  # by the module that holds them
    "compiling": "compile",
    "boards": "solve check export",
    "checking": "verify audit decode",
    "gadgets": "gadgets",
    "serving": "serve",
    "teaching": "explain",
    "homework": "worksheet mark",
    "generating": "generate sparse",
    "about": "list help",
}
_GADGET_COMMANDS = {
    "gadgets": "list show prove",
    "why": "why slide",
    "table": "table",
    "searching": "find discover",
    "paper": "paper",
}
_HELP = """Compile a SAT formula to a pencil puzzle whose solutions are the formula's models, one to one.

\b
  reduce serve
  reduce --to lits formula.cnf
  reduce --to kakuro -e "(a | ~b) & (b -> c)" --solved -o board.svg

Without a command, `reduce` compiles; `reduce compile --help` lists the options for that.
"""


def _first_word(args: list[str]) -> str | None:
    """The argument that should name the command: the first after any `--plugin` options."""
    while args and args[0].partition("=")[0] == "--plugin":
        args = args[1:] if "=" in args[0] else args[2:]
    return args[0] if args else None


class _LazyGroup(click.Group):
    """A group that imports a command when it is asked for, so that a small job does not pay for a large one.

    `places` has the names of the commands, with spaces between them, by the module that holds them.
    """

    def __init__(self, *args: Any, places: dict[str, str], **options: Any) -> None:
        super().__init__(*args, **options)
        self.places = {name: module for module, names in places.items() for name in names.split()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.places)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in self.places and name not in self.commands:
            members = vars(import_module(f"{__name__}.{self.places[name]}"))
            command = members.get(f"{name}_") or members[name]  # `list` is the function `list_`
            self.add_command(plugin_option(command))
        return self.commands.get(name)


class _RootGroup(_LazyGroup):
    """The commands of `reduce`. Arguments that start with none of them go to `compile`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = _first_word(args)
        if first is not None and first not in (*self.places, "-h", "--help", "--version"):
            if first.isalpha() and not is_file(first):
                self._refuse(ctx, first, args[args.index(first) + 1 :])
            args = ["compile", *args]
        return super().parse_args(ctx, args or ["--help"])

    def _refuse(self, ctx: click.Context, word: str, rest: list[str]) -> None:
        """Fail on a word that is no command and no file, with a guess at what was meant."""
        if kind := find_puzzle(word):
            command = shlex.join(["reduce", "--to", kind.name, *(rest or ["FILE"])])
            ctx.fail(f"{word!r} is a puzzle, and no command; to compile to it, run: {command}")
        close = get_close_matches(word, self.places, 1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        ctx.fail(f"there is no command or file {word!r}{hint}")


@click.group("gadgets", cls=_LazyGroup, places=_GADGET_COMMANDS, invoke_without_command=True)
@click.pass_context
def _gadgets(ctx: click.Context) -> None:
    """Look at tiles, prove them, or search for new ones."""
    if not ctx.invoked_subcommand:
        say(ctx.get_help())


command_line = _RootGroup(
    "reduce",
    commands=[plugin_option(_gadgets)],
    places=_COMMANDS,
    help=_HELP,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
plugin_option(click.version_option(package_name="reductions", message="reductions %(version)s")(command_line))


def _show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    """Print a warning as one line. An assumed encoding is mostly the right one, so it is only noted."""
    complain("" if category is UnicodeWarning else "warning", str(message))


def main(args: Sequence[str] | None = None) -> int:
    """Run a command, and turn what goes wrong into a message on standard error.

    Args:
        args: the arguments after the program's name. By default those of the process.

    Returns:
        The exit code: 0 for success, 1 if the answer is no, 2 for an error, 3 if undecided, and 130 after Ctrl-C.
    """
    try:
        with warnings.catch_warnings(), showing_progress(), plugins.explaining():
            warnings.simplefilter("always", InputWarning)
            warnings.simplefilter("always", UnicodeWarning)
            warnings.showwarning = _show_warning
            # On Windows click would expand each argument as a path, and take the ~ of `~a | b` for a home folder.
            result = command_line.main(args, "reduce", standalone_mode=False, windows_expand_args=False)
            if sys.stdout:
                sys.stdout.flush()
        return int(result or 0)
    except click.UsageError as error:
        hint = f" (see '{error.ctx.command_path} --help')" if error.ctx else ""
        complain("error", error.format_message().rstrip(".") + hint)
        return _ERROR
    except (ReductionsError, TileError, InputWarning) as error:
        status = error.status if isinstance(error, ReductionsError) else _ERROR
        complain("error" if status == _ERROR else "", str(error))
        return status
    except (click.Abort, KeyboardInterrupt):
        complain("", "interrupted")
        return _INTERRUPTED
    except MemoryError:
        complain("error", "there is not enough memory for a job of this size")
        return _ERROR
    except OSError as error:
        complain("error", f"cannot write the output: {error.strerror}")
        if sys.stdout:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        return _ERROR
    except (ImportError, RuntimeError) as error:  # what a library's import makes of Ctrl-C
        if not isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise
        return _INTERRUPTED
