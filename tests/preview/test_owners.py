"""The preview is for the user who started it."""

import http.client
import os
import socket

import pytest

from lemmalab.preview import owners, server


@pytest.mark.parametrize(
    ("family", "host"), [(socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::ffff:127.0.0.1")]
)
def test_the_owner_of_a_connection_is_found(family, host):
    """Root can give its socket away, and any other user is already not root."""
    user = os.getuid() or 4321
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(family) as client:
        os.fchown(client.fileno(), user, -1)
        client.connect((host, listener.getsockname()[1]))
        with (accepted := listener.accept()[0]):
            assert owners.owner(accepted.getpeername(), accepted.getsockname()) == user


@pytest.mark.parametrize(("user", "status"), [(os.getuid(), 200), (os.getuid() + 1, 403)])
def test_another_user_is_refused_whoever_they_say_they_are(monkeypatch, user, status):
    listener = socket.create_server(("127.0.0.1", 0))
    connection = http.client.HTTPConnection(*listener.getsockname(), timeout=30)
    connection.connect()
    known = {connection.sock.getsockname(): user}
    monkeypatch.setattr(owners, "owner", lambda client, _: known.get(tuple(client)))
    server.serve(None, listener)
    connection.request("GET", "/-/preview.js", headers={"X-Forwarded-For": "127.0.0.2"})
    assert connection.getresponse().status == status
    connection.close()
