"""Start the preview's parts, and end them all."""

import errno
import signal
import socket
import threading
import webbrowser
from contextlib import ExitStack, closing

from lemmalab.build.plan.discover import discover
from lemmalab.errors import InputError

_LOOPBACK = "127.0.0.1"


def preview_course(port: int, opens: bool, assignments: tuple[str, ...]) -> None:
    """Until Ctrl-C, SIGTERM or the end of its terminal."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        from lemmalab.preview.server import serve
        from lemmalab.preview.session import Session

        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
            signal.signal(signal.SIGHUP, signal.default_int_handler)
        session = stack.enter_context(closing(Session(assignments)))
        serve(session, listener)
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"Previewing at {address} until Ctrl-C.", flush=True)
        if opens:
            threading.Thread(
                target=webbrowser.open, args=(address + _latest(),), daemon=True
            ).start()
        session.run()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        problem = "is in use, perhaps by another preview"
        if error.errno != errno.EADDRINUSE:
            problem = "is not open to this user"
        raise InputError(f"port {port} {problem}: choose another with --port") from None


def _latest() -> str:
    """The page of the write-up that was saved last."""
    saved = [
        (path.stat().st_mtime, f"{name}.html")
        for name, sheet in discover().items()
        for path in sheet.writeups
        if path.exists()
    ]
    return max(saved, default=(0, ""))[1]
