"""What every request passes first: its Host, its Origin, and the type and size of its body."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explicans.text.errors import quoted
from explicans.text.limits import MAX_BODY, MAX_UPLOAD

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or an upgrade would leave old modules beside new ones
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")


@dataclass(frozen=True)
class Hosts:
    """The names that the server answers to. Another site can point its own name here, but not an address."""

    names: frozenset[str] = frozenset()
    public: bool = False

    @staticmethod
    def of(address: str, names: Iterable[str]) -> "Hosts":
        return Hosts(frozenset(map(str.lower, names)), not ip_address(address).is_loopback)

    def admit(self, header: str) -> bool:
        """Any port will do, since a tunnel may change it."""
        if not (found := _HOST.fullmatch(header)):
            return False
        name = found[1] or found[2]
        try:
            return name == "localhost" or name in self.names or ip_address(name).is_loopback or self.public
        except ValueError:
            return False


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message.encode(errors="backslashreplace").decode()}, status)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        limit = MAX_BODY + (scope["path"] == "/page/read") * (MAX_UPLOAD * 4 // 3)  # a file, in base 64
        if refused := self._refusal(scope["method"], Headers(scope=scope), limit):
            return await refused(scope, receive, secured)

        # A chunked body declares no length, so it is counted as it comes.
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limit:
                return await _too_large(limit)(scope, receive, secured)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replayed() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replayed, secured)

    def _refusal(self, method: str, headers: Headers, limit: int) -> JSONResponse | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._hosts.admit(host):
            return refusal(403, f"the Host {quoted(host)} is not this server's; --allow-host adds a name")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return refusal(403, f"the Origin {quoted(origin)} is foreign; only the explorer's page may call")
        if int(headers.get("content-length", 0)) > limit:
            return _too_large(limit)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and kind != "application/json":
            return refusal(415, "the body must be JSON, sent with Content-Type: application/json")
        return None


def _too_large(limit: int) -> JSONResponse:
    return refusal(413, f"the body is too large; the limit is {limit:,} bytes")
