"""Whose a connection is. All the users of a machine can reach its loopback address."""

import os
import socket
import struct
import sys

Endpoint = tuple[str, int]

# Linux's way to ask about one socket: https://man7.org/linux/man-pages/man7/sock_diag.7.html
_NETLINK_SOCK_DIAG, _BY_FAMILY, _REQUEST, _ALL = 4, 20, 1, 0xFFFFFFFF
_HEADER = struct.Struct("=IHHII")
_OWNER = struct.Struct("=64xI")


def is_strangers(client: Endpoint, server: Endpoint) -> bool:
    """Root can read the course anyway, and relays the browsers of WSL and of containers."""
    return owner(client, server) not in (None, 0, os.getuid())


def owner(client: Endpoint, server: Endpoint) -> int | None:
    """The user at the client's end, or None where the system does not tell."""
    if sys.platform != "linux":
        return None
    query = struct.pack("=BBxxI", socket.AF_INET, socket.IPPROTO_TCP, _ALL)
    addresses = (socket.inet_aton(host) for host, _ in (client, server))
    query += struct.pack("!HH16s16sIII", client[1], server[1], *addresses, 0, _ALL, _ALL)
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(_HEADER.pack(_HEADER.size + len(query), _BY_FAMILY, _REQUEST, 0, 0) + query)
            reply = kernel.recv(8192)
    except OSError:
        return None
    is_found = _HEADER.unpack_from(reply)[1] == _BY_FAMILY
    return int(_OWNER.unpack_from(reply, _HEADER.size)[0]) if is_found else None
