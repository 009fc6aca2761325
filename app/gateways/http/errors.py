"""Every failure as `{"detail": "…"}`, which begins with the field if one is at fault."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException as RoutingError
from starlette.routing import compile_path

from app.core.bus.bus import BusError, ClashError
from app.core.wording import Wording
from app.gateways.tools.catalogue import ToolError
from app.storage.database import StorageError
from robot.phrase import Language, Phrase
from scheduler.triggers import DutyError

say = Wording(Language.ENGLISH).say

_DEEPEST = 16
_SURROGATE = re.compile("[\ud800-\udfff]")
_MEANINGS = {
    400: "The request is not valid.",
    401: "The token is missing or wrong.",
    403: "The Host or Origin is refused, or only the person at the computer may do this.",
    404: "There is no such thing.",
    408: "The body came too slowly.",
    409: "It cannot be done as things stand.",
    413: "The body is too large.",
    429: "Too many requests or waiting commands. Retry-After gives the seconds to wait.",
    503: "The storage has failed, or Deskhand is closing.",
}


class Problem(BaseModel):
    detail: str = Field(description="The field at fault, if there is one; what happened; what to do.")


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def refusal(status: int, field: str, problem: str) -> HTTPException:
    return HTTPException(status, f"{field}: {problem}")


def reason_of(error: DutyError) -> str:
    return say(Phrase(error.key, **error.values))


async def check_json(request: Request) -> None:
    """Python's parser lets through what could be neither stored nor sent back."""
    is_json = "json" in request.headers.get("content-type", "").lower()
    if (
        is_json and request.scope["path"] != "/stop" and await request.body()
    ):  # Stop holds whatever it carries
        try:
            document = await request.json()
        except (ValueError, RecursionError):
            raise refusal(400, "body", "this is not valid JSON.") from None
        _check(document, ())


def _check(value: object, path: tuple[object, ...]) -> None:
    if len(path) > _DEEPEST:
        raise refusal(400, _dotted(path), "it nests too deeply.")
    match value:
        case str() if _SURROGATE.search(value):
            raise refusal(400, _dotted(path), "it holds half of a surrogate pair. Send whole characters.")
        case int() | float() if abs(value) >= 2**63 or math.isnan(value):
            raise refusal(400, _dotted(path), "this number is too large, or is none.")
        case list():
            for index, each in enumerate(value):
                _check(each, (*path, index))
        case dict():
            for key, each in value.items():
                _check(key, (*path, key))
                _check(each, (*path, key))


def _dotted(path: Iterable[object]) -> str:
    return ".".join(str(part)[:80] for part in path) or "body"


def explain_errors(api: FastAPI) -> None:
    for kind in (RoutingError, RequestValidationError, BusError, ToolError, DutyError, StorageError):
        api.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    status, detail, headers = 503, str(error), {}
    match error:
        case RoutingError(status_code=405):
            status, headers = 405, {"Allow": ", ".join(_methods_for(request))}
            detail = f"method: use {headers['Allow']}."
        case RoutingError(__cause__=ValueError() | RecursionError()):  # FastAPI could not parse it
            status, detail = (
                400,
                "body: this is not JSON in UTF-8, nests too deeply or has an endless number.",
            )
        case RoutingError():
            status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
        case RequestValidationError():
            status, detail = 400, _first_fault(error)
        case ClashError():
            status, detail = 409, f"id: {say(error.reason)}"
        case BusError():
            status, detail, headers = 429, say(error.reason), {"Retry-After": "1"}
        case ToolError():
            status = 400
        case DutyError():
            status, detail = 409, reason_of(error)
    return JSONResponse({"detail": _SURROGATE.sub("\ufffd", detail)}, status, headers)


def _methods_for(request: Request) -> list[str]:
    """The router itself names only those of the first route with this path."""
    paths, path = request.app.openapi()["paths"], request.scope["path"]
    found = (methods for template, methods in paths.items() if compile_path(template)[0].match(path))
    return [method.upper() for method in paths.get(path) or next(found, ["get"])]


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return f"body: this is not valid JSON, at character {fault['loc'][1]}."
    if isinstance(fault.get("input"), bytes):
        return "body: send JSON, with the header 'Content-Type: application/json'."
    return f"{_dotted(fault['loc'][1:])}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
