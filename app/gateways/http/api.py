"""Puts the routers together behind the guard, and describes them."""

from __future__ import annotations

import json
from importlib.metadata import version

from fastapi import Depends, FastAPI, Response
from starlette.types import ASGIApp, Scope

from app.gateways.http.context import Context
from app.gateways.http.dogtag import checklist, duties, heartbeat, vision, vision_config
from app.gateways.http.errors import Problem, check_json, explain_errors, problems
from app.gateways.http.routes import chat, evaluate, events, health, scenes, state, tools, traces
from app.gateways.openclaw import routes as openclaw_routes
from app.gateways.openclaw.service import OpenClaw
from app.gateways.steering import may_be_stop
from app.gateways.views import Json
from app.gateways.web.guard import guarded
from app.storage.sections.http import HttpSettings

_OWN = (health, chat, state, tools, scenes, evaluate, traces, events)
_DOGTAG = (duties, heartbeat, checklist, vision, vision_config)


def make_api(context: Context, openclaw: OpenClaw) -> FastAPI:
    """It is slow."""
    api = FastAPI(
        title="Deskhand",
        summary="A desktop companion with a hand.",
        version=version("deskhand"),
        openapi_url=None,  # and so none of FastAPI's pages, which load scripts from elsewhere
        redirect_slashes=False,
        dependencies=[Depends(check_json)],
        responses=problems(400, 401, 403, 408, 413, 429, 503),
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    api.state.context = context
    explain_errors(api)
    for module in (*_OWN, *_DOGTAG):
        api.include_router(module.router)
    api.include_router(openclaw_routes.router(openclaw, context.loop))
    description = json.dumps(_corrected(api.openapi())).encode()  # now, while no Stop can be waiting for it

    @api.get("/openapi.json", include_in_schema=False)
    async def describe() -> Response:
        return Response(description, media_type="application/json")

    return api


def behind_guard(api: FastAPI, settings: HttpSettings) -> ASGIApp:
    return guarded(
        api,
        host_names=(settings.host, *settings.host_names),
        public=("/health",),
        is_stop=_is_stop,
        per_minute=settings.requests_per_minute,
    )


def _corrected(description: Json) -> Json:
    """FastAPI knows neither of the guard, nor that an invalid request gets a 400 here."""
    components = description["components"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Problem"] = Problem.model_json_schema()
    description["security"] = [{"token": []}]
    for name in ("HTTPValidationError", "ValidationError"):
        del components["schemas"][name]
    for operations in description["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
    public = description["paths"]["/health"]["get"]
    public["security"] = []
    del public["responses"]["401"]
    return description


def _is_stop(scope: Scope, body: bytes) -> bool:
    if scope["path"] != "/chat":
        return scope["path"] in ("/stop", "/tools/stop")
    try:
        text = json.loads(body)["text"]
    except (ValueError, RecursionError, LookupError, TypeError):
        return False
    return isinstance(text, str) and may_be_stop(text)
