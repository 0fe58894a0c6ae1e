"""`reduce serve`: the live page."""

from __future__ import annotations

import errno
import socket
import threading
import webbrowser

import click

from reductions.cli.options import count
from reductions.cli.terminal import note, say
from reductions.support.errors import InputError

_USUAL_PORT = 8642
_LOOPBACK = "127.0.0.1"


def _listener(port: int | None) -> socket.socket:
    """A socket on the given port. By default that is the usual one, or any if the usual one cannot be had.

    The same port each time keeps bookmarks working, and the work that a lesson has stored.
    """
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listener(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "it is not open to this user"
        raise InputError(f"cannot listen on port {port}: {cause}; --port 0 picks a free one") from None


@click.command()
@click.option("--port", type=count(0, 65535), metavar="N", help=f"Default {_USUAL_PORT} if it is free; 0 picks any.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--timeout", type=count(1, 86_400), default=60, metavar="SECONDS", help="For each job; default 60.")
def serve(port: int | None, no_browser: bool, timeout: int) -> None:
    """Open a page on which the board follows as you type a formula."""
    import uvicorn

    from reductions.teaching.live.app import application

    with _listener(port) as listener:
        config = uvicorn.Config(application(timeout), log_level="critical", ws="none", timeout_graceful_shutdown=1)
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        say(address)
        note("only this computer can reach the page. Ctrl-C ends it")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(config).run([listener])
