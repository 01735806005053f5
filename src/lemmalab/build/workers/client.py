"""A rule's shell command: name a job to the run's own process, and wait until it has ended.

It is run as a file, and starts in a few milliseconds since it imports only what is built in.
"""

import _signal
import _socket
import sys

if __name__ == "__main__":
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    run = _socket.socket(_socket.AF_UNIX)
    try:
        run.connect(sys.argv[1])
        run.sendall(sys.argv[2].encode() + b"\n")
        sys.exit(run.recv(1) != b"0")
    except OSError:  # the run has died
        sys.exit(1)
