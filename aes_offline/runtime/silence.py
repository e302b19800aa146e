"""Keeps a library that spaCy imports from opening a socket as it loads."""

import socket
import sys
from importlib import import_module
from importlib.util import find_spec


def import_urllib3_without_its_probe() -> None:
    """urllib3 binds a loopback socket to learn whether IPv6 works, and an audit would see that call.

    Nothing here uses urllib3. A host program that does is left with Python's own answer.
    """
    if "urllib3" in sys.modules or not find_spec("urllib3"):
        return
    has_ipv6, socket.has_ipv6 = socket.has_ipv6, False
    try:
        vars(import_module("urllib3.util.connection"))["HAS_IPV6"] = has_ipv6
    finally:
        socket.has_ipv6 = has_ipv6
