"""The checks that every request passes before a route sees it."""

import base64
import ipaddress
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from langsmith import tracing_context
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ntscot.server.errors import Refusal, as_response
from ntscot.server.settings import KEY_VARIABLE, ServerSettings

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, received = Headers(scope=scope), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(received)  # a chunked body states no length
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_address(scope)
            self._check_site(headers)
            if scope["path"].removeprefix(scope.get("root_path", "")) != "/health":
                self._check_key(headers)
            with suppress(ValueError):
                self._check_size(int(headers.get("content-length", 0)))
        except Refusal as refusal:
            await as_response(refusal)(scope, receive, with_headers)
            return
        # A LANGSMITH_TRACING left in the environment would upload the articles.
        with tracing_context(enabled=False):
            await self._app(scope, counted, with_headers)

    def _check_address(self, scope: Scope) -> None:
        """For an app that somebody else has bound."""
        address = _address((scope.get("server") or [""])[0])
        if address and not address.is_loopback and not self._settings.is_private:
            raise Refusal(403, f"Off loopback, this server needs a key: set {KEY_VARIABLE}.")

    def _check_site(self, headers: Headers) -> None:
        host, allowed = headers.get("host", "").lower(), self._settings.allowed_hosts
        name = _host_name(f"//{host}")
        # Another site can point its own name at this machine, but it cannot own an address.
        address = _address(name)
        is_ours = address and (address.is_loopback or self._settings.is_private)
        if not (is_ours or name == "localhost" or name in allowed):
            raise Refusal(403, f"Host: {host!r} is not this server's name. See --allow-host.")
        origin = headers.get("origin", f"http://{host}").lower()
        if origin.partition("://")[2] != host and _host_name(origin) not in allowed:
            raise Refusal(403, f"Origin: pages of {origin!r} may not call this server.")

    def _check_key(self, headers: Headers) -> None:
        key = self._settings.key.encode()
        if key and not any(secrets.compare_digest(key, given) for given in _keys_in(headers)):
            raise Refusal(401, "Send the API key as `Authorization: Bearer KEY`, or as a password.")

    def _check_size(self, size: int) -> None:
        if size > (limit := self._settings.max_body_mb) * 1_000_000:
            raise Refusal(413, f"The request is over the limit of {limit:,} MB.")


def _keys_in(headers: Headers) -> list[bytes]:
    scheme, _, given = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            given = base64.b64decode(given).partition(b":")[2]
    return [given.strip(), headers.get("x-api-key", "").encode("latin-1")]


def _host_name(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        address = ipaddress.ip_address(name)
        return getattr(address, "ipv4_mapped", None) or address
    return None
