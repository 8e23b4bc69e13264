"""`nnkit review`."""

import contextlib
import socket
import threading
import webbrowser
from pathlib import Path

import click

from nnkit.commands.options import PATH, author_option


@click.command()
@click.argument("folder", type=PATH, default="graded")
@author_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="By default, any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def review(folder: Path, author: str, port: int, no_browser: bool) -> None:
    """Mark written answers, settle doubts and appeals, and publish, in the browser."""
    from waitress.server import create_server

    from nnkit.review.app import make_app
    from nnkit.review.desk import Desk
    from nnkit.review.guard import Guard

    desk = Desk(folder, author)
    with socket.create_server(("127.0.0.1", port)) as listening:
        guard = Guard(listening.getsockname()[1])
        server = create_server(make_app(desk, guard), sockets=[listening], ident="nnkit")
        click.echo(
            f"Reviewing {desk.assignment} as {author}. Stop with Ctrl-C: everything is saved as you go."
        )
        click.echo(guard.address(guard.token))
        if not no_browser:
            # A browser that runs in the terminal does not return until it is closed.
            address = guard.address(guard.token_for_once)
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.run()
