"""`reduce list` and `reduce help`: the commands that say what there is."""

from __future__ import annotations

import click

from reductions.cli.terminal import say
from reductions.puzzles import plugins
from reductions.puzzles.catalogue import PUZZLES, register


@click.command("list")
def list_() -> None:
    """List the puzzles, each with its rules."""
    plugins.from_entry_points(register)
    for name, kind in PUZZLES.items():
        aliases = f", also called {', '.join(kind.aliases)}" if kind.aliases else ""
        say(f"{name}: {kind.title}{aliases}")
        for rule in kind.rulebook.rules:
            optional = " (--without can drop it)" if rule.optional else ""
            say(f"  {rule.name:<16} {rule.text}{optional}")


@click.command("help")
@click.argument("words", metavar="[COMMAND]...", nargs=-1)
@click.pass_context
def help_(ctx: click.Context, words: tuple[str, ...]) -> None:
    """Show this text, or the options of a command."""
    shown = ctx.find_root()
    for word in words:
        command = shown.command.get_command(shown, word) if isinstance(shown.command, click.Group) else None
        if command is None:
            shown.fail(f"there is no command {word!r}")
        shown = click.Context(command, shown, word)
    say(shown.get_help())
