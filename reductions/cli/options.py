"""The single options that several commands share, and `bundle`, which hands a command several as one object."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from reductions.puzzles.catalogue import PUZZLES, load_plugin

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class RealRange(click.FloatRange):
    """A range of floats that refuses NaN too, which click lets through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number", param, ctx)
        return number


def count(least: int = 1, most: int = sys.maxsize - 1) -> click.IntRange:
    """The type of an option that takes a whole number. The help leaves out an upper bound that is huge."""

    class _CountRange(click.IntRange):
        def _describe_range(self) -> str:
            return f"{least} or more" if most > 10**9 else f"{least} to {most}"

    return _CountRange(least, most)


def _split_rules(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """Join the values of a repeated option, each of which may be a list with commas."""
    return [rule.strip() for rules in given for rule in rules.split(",")]


def _load_plugins(ctx: click.Context, param: click.Parameter, files: tuple[str, ...]) -> None:
    for file in files:
        load_plugin(file)


plugin_option = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    is_eager=True,
    expose_value=False,
    callback=_load_plugins,
    help="Run this file, and add the puzzles that it defines.",
)


def _require_puzzle(ctx: click.Context, param: click.Parameter, name: str | None) -> str:
    if name is None:
        raise click.UsageError(f"Missing option '--to', which takes one of {', '.join(PUZZLES)}", ctx)
    return name


to_option = click.option("--to", metavar="PUZZLE", callback=_require_puzzle, help=f"One of {', '.join(PUZZLES)}.")
without_option = click.option(
    "--without", multiple=True, metavar="RULE", callback=_split_rules, help="Drop a rule, such as 'connected'."
)
tiles_option = click.option("--tiles", metavar="NAME", help="A tile set, by name or file. Default: the smallest board.")
timeout_option = click.option("--timeout", type=RealRange(0), metavar="S", help="Give up after S seconds.")
seed_option = click.option("--seed", type=count(0), default=0, metavar="N", help="The same seed gives the same result.")
no_key_option = click.option(
    "--key/--no-key", default=True, help="Whether a picture has its key under it; default yes."
)
monochrome_option = click.option("--black-and-white", "--bw", "monochrome", is_flag=True, help="Draw without colour.")
lenient_option = click.option(
    "--lenient", is_flag=True, help="Read what is refused because its count may differ from what the file means."
)
encoding_option = click.option("--encoding", metavar="NAME", help="Of the input files, such as cp1250.")
force_option = click.option("--force", is_flag=True, help="Replace files that were not named, too.")


def bundle(name: str, kind: type, *options: Decorator) -> Decorator:
    """A decorator that adds options to a command, and hands it their values as one object.

    Args:
        name: the command's parameter that gets the object.
        kind: the object's dataclass. Each field takes the value of the option with its name.
        options: click's decorators, in the order of the help.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def bundled(**given: Any) -> Any:
            fields = {field: given.pop(field) for field in kind.__annotations__}
            given[name] = kind(**fields)
            return command(**given)

        decorated: Command = bundled
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
