"""The socket and the web server of `ntscot serve`."""

import asyncio
import ipaddress
import socket

import uvicorn
from fastapi import FastAPI
from sse_starlette.sse import AppStatus

from ntscot.domain.errors import InputError
from ntscot.server.settings import KEY_VARIABLE

_GRACE_SECONDS = 5


def listener(host: str, port: int, has_key: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        if not has_key and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(
                f"Other machines can reach {host}, so it needs a key. "
                f"Set {KEY_VARIABLE} to a long random secret."
            )
        listening = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def address_of(listening: socket.socket) -> str:
    host, port, *_ = listening.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: FastAPI, listening: socket.socket) -> None:
    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # First, so that callers who are waiting learn their run's id.
            await asyncio.to_thread(app.state.service.close)
            await super().shutdown(sockets)

    AppStatus.enable_automatic_graceful_drain = False  # or a stream would end with no word of why
    # An access log would hold every run's id, and any key that a caller put in a URL.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS
    )
    Server(config).run([listening])
