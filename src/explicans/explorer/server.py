"""The application, and the socket that it listens on."""

import json
import re
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from mimetypes import add_type
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from explicans.explorer import api, views
from explicans.explorer.guard import Guard, Hosts, refusal
from explicans.explorer.models import ServedModels
from explicans.explorer.questions import FieldError
from explicans.explorer.spaces import Spaces
from explicans.explorer.work import Work
from explicans.text.errors import InputError, ModelError, quoted

_STATIC = Path(__file__).with_name("static")
_LONGEST_FIELD = 60  # an unknown one is the client's own text, and clients refuse a long header


def listen(host: str, port: int) -> socket.socket:
    """Bound before the server starts, so that a taken port is one message and a free one is known."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        advice = "--host and --port choose another"
        raise InputError(f"cannot listen on {quoted(host)}, port {port}: {cause}; {advice}") from None


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def build_server(models: ServedModels, hosts: Hosts) -> uvicorn.Server:
    app = Guard(_app(models), hosts)
    options: dict[str, Any] = {"ws": "none", "proxy_headers": False, "timeout_graceful_shutdown": 1}
    return uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False, **options))


def _app(models: ServedModels) -> FastAPI:
    spaces = Spaces(models)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # While the first screen is read. If it fails, a request tries again.
        models.worker.begin(Work(), lambda: models.explainer)
        yield
        for lane in (models.worker, spaces.mapper):
            lane.shutdown(wait=False, cancel_futures=True)

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="Explicans",
        version=version("explicans"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.models, app.state.spaces, app.state.works = models, spaces, {}
    app.include_router(api.router)
    app.include_router(views.router)
    add_type("text/javascript", ".js")  # Windows's registry may say otherwise, and modules would not load
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    for fault in (RequestValidationError, HTTPException, InputError, ModelError, Exception):
        app.add_exception_handler(fault, _refused)
    return app


async def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][1:]))
        return _blaming(place, _described(fault, place))
    if isinstance(error, FieldError):
        return _blaming(error.field, str(error))
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, InputError | ModelError):
        return refusal(422 if isinstance(error, InputError) else 503, str(error))
    return refusal(500, "the server failed; its terminal shows why")


def _blaming(field: str, message: str) -> Response:
    """The header lets the page show the message at its field."""
    response = refusal(422, message)
    response.headers["Explicans-Field"] = json.dumps(field[:_LONGEST_FIELD])
    return response


def _described(fault: dict[str, Any], place: str) -> str:
    """One of pydantic's faults, in the manner of the package's own messages."""
    details = fault.get("ctx", {})
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON: {details['error']}, at character {place}"
    name = quoted(place) if place else "the body"
    if fault["type"] == "value_error":
        message, named = re.subn("^the (text|sentence)", lambda _: name, str(details["error"]))
        return message if named or not place else f"{name}: {message}"
    if fault["type"] == "too_long":
        return f"{name} has too many items; the limit is {details['max_length']:,}"
    if fault["type"] == "less_than_equal":
        return f"{name} is too large; the limit is {details['le']:,}"
    if fault["type"] in ("missing", "extra_forbidden"):
        return f"{name} is {'missing' if fault['type'] == 'missing' else 'not a field of this request'}"
    return f"{name}: {fault['msg'][0].lower()}{fault['msg'][1:]}"
