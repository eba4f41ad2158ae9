"""Middleware that refuses cross-site and oversized requests before any work is done, and adds security headers."""

import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address

from fastapi import Request, Response
from fastapi.responses import JSONResponse

UPLOAD_LIMIT = 20_000_000  # bytes

_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def _is_allowed_host(host: str, listening_on: str) -> bool:
    """Return whether a request's host is an IP address, or a name of this server's.

    Any other name is refused, since another site's name can be made to point here (DNS rebinding).
    """
    with suppress(ValueError):
        return bool(ip_address(host))
    return host.lower() in ("localhost", listening_on.lower(), socket.gethostname().lower())


def _refusal(request: Request, listening_on: str) -> tuple[int, str] | None:
    """Return the status and the message with which to refuse a request, or None to let it through."""
    headers = request.headers
    if not _is_allowed_host(request.url.hostname or "", listening_on):
        return 403, "This server does not go by that name. Use its address, or name it with --host."
    opens_the_page = request.method == "GET" and request.url.path == "/"  # Another site may link to it.
    is_from_other_site = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opens_the_page
    origin = headers.get("origin", "")
    has_other_origin = origin == "null" or origin.partition("://")[2] not in (headers.get("host"), "")
    if is_from_other_site or has_other_origin:
        return 403, "Requests from other sites' pages are refused."
    if "transfer-encoding" in headers:
        return 411, "State the request's length in Content-Length."
    if int(headers.get("content-length", 0)) > UPLOAD_LIMIT:
        return 413, f"That is over the limit of {UPLOAD_LIMIT // 10**6} MB. Scale the picture down."
    return None


def guard_middleware(listening_on: str) -> Callable[..., Awaitable[Response]]:
    """Return the HTTP middleware for a server that listens on this host."""

    async def middleware(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        refusal = _refusal(request, listening_on)
        if refusal:
            status, message = refusal
            response: Response = JSONResponse({"detail": message}, status)
        else:
            response = await call_next(request)
        response.headers.update(_SECURITY_HEADERS)
        return response

    return middleware
