"""/openclaw/* and /travel/execute. They run on the web server's loop, and the service on the Companion's."""

import asyncio
from collections.abc import Coroutine
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, HTTPException, Path, Query
from fastapi.exceptions import RequestValidationError

from app.core.origin import Origin
from app.gateways.openclaw import bodies
from app.gateways.openclaw.errand import Bounds
from app.gateways.openclaw.errors import Cause, OpenClawError
from app.gateways.openclaw.installation import OpenClawStatus
from app.gateways.openclaw.listings import SKILL_NAME, Checkup, Skills
from app.gateways.openclaw.service import OpenClaw
from app.gateways.openclaw.tasks import OpenClawTask, State

T = TypeVar("T")
Limit = Annotated[int, Query(ge=1, le=200)]

_STATUSES = {
    Cause.DENIED: (403, "The person at this machine did not approve."),
    Cause.UNKNOWN: (404, "There is no such task, tool or conversation."),
    Cause.NOT_NOW: (409, "OpenClaw is turned off, not installed, not set up, or busy."),
    Cause.FAILED: (502, "OpenClaw failed."),
    Cause.DOWN: (503, "OpenClaw is not running."),
}


class _Bridge:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop

    async def __call__(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))
        except OpenClawError as error:
            if error.cause is Cause.INVALID:
                fault = {"type": "value_error", "loc": ("body", error.field), "msg": str(error)}
                raise RequestValidationError([fault]) from None
            raise HTTPException(_STATUSES[error.cause][0], str(error)) from None


def router(openclaw: OpenClaw, loop: asyncio.AbstractEventLoop) -> APIRouter:
    problems: dict[int | str, dict[str, Any]] = {
        status: {"model": bodies.OpenClawProblem, "description": meaning}
        for status, meaning in _STATUSES.values()
    }
    routes, call = APIRouter(tags=["openclaw"], responses=problems), _Bridge(loop)
    _add_upkeep(routes, openclaw, call)
    _add_skills(routes, openclaw, call)
    _add_work(routes, openclaw, call)
    return routes


def _add_upkeep(routes: APIRouter, openclaw: OpenClaw, call: _Bridge) -> None:
    async def status_after(chore: Coroutine[Any, Any, None]) -> OpenClawStatus:
        await call(chore)
        return openclaw.status

    @routes.get("/openclaw/status")
    async def openclaw_status() -> OpenClawStatus:
        """Whether it is installed, set up and running."""
        return await call(openclaw.refresh())

    @routes.post("/openclaw/install")
    async def install_openclaw() -> OpenClawStatus:
        """Needs approval. It answers when npm has finished, which takes minutes."""
        return await status_after(openclaw.install(Origin.HTTP))

    @routes.post("/openclaw/setup")
    async def set_up_openclaw(body: bodies.SetUpRequest | None = None) -> OpenClawStatus:
        """Needs approval. Gives it Deskhand's chat model, and quiet, safe defaults."""
        return await status_after(openclaw.set_up(Origin.HTTP, replace=body is not None and body.replace))

    @routes.post("/openclaw/start")
    async def start_openclaw() -> OpenClawStatus:
        """It answers when the gateway is ready."""
        return await status_after(openclaw.start())

    @routes.post("/openclaw/stop")
    async def stop_openclaw() -> OpenClawStatus:
        """Only a gateway that Deskhand started."""
        return await status_after(openclaw.stop())

    @routes.put("/openclaw/mcp")
    async def register_with_openclaw(body: bodies.Switching) -> OpenClawStatus:
        """Needs approval. Makes Deskhand one of its MCP servers, or no longer."""
        return await status_after(openclaw.register(body.enabled, Origin.HTTP))

    @routes.post("/openclaw/doctor")
    async def run_openclaw_doctor() -> Checkup:
        """It reports, and repairs nothing."""
        return await call(openclaw.doctor())

    @routes.get("/openclaw/config")
    async def openclaw_config() -> bodies.ConfigValues:
        """The values that may be edited."""
        return bodies.ConfigValues(values=await call(openclaw.options()))

    @routes.patch("/openclaw/config")
    async def edit_openclaw_config(body: bodies.ConfigValues) -> bodies.ConfigValues:
        """Needs approval. The file is backed up first, and restored if OpenClaw does not accept the edit."""
        await call(openclaw.edit(body.values, Origin.HTTP))
        return await openclaw_config()


def _add_skills(routes: APIRouter, openclaw: OpenClaw, call: _Bridge) -> None:
    @routes.get("/openclaw/skills")
    async def openclaw_skills() -> Skills:
        return Skills(skills=await call(openclaw.skills()))

    @routes.post("/openclaw/skills", status_code=204)
    async def install_openclaw_skill(body: bodies.SkillSource) -> None:
        """Needs approval."""
        await call(openclaw.install_skill(body.source, Origin.HTTP))

    @routes.put("/openclaw/skills/{name}", status_code=204)
    async def toggle_openclaw_skill(
        name: Annotated[str, Path(pattern=SKILL_NAME)], body: bodies.Switching
    ) -> None:
        """Needs approval."""
        await call(openclaw.toggle_skill(name, body.enabled, Origin.HTTP))


def _add_work(routes: APIRouter, openclaw: OpenClaw, call: _Bridge) -> None:
    work = openclaw.work

    async def launched(launch: Coroutine[Any, Any, OpenClawTask], wait: bool) -> OpenClawTask:
        task = await call(launch)
        if wait and (task := await call(work.ending(task.id))).state is State.FAILED:
            raise HTTPException(_STATUSES[Cause.FAILED][0], f"Task {task.id}: {task.problem}")
        return task

    @routes.post("/openclaw/tasks")
    async def delegate_to_openclaw(body: bodies.Delegation) -> OpenClawTask:
        """Needs approval. Its `reply` is untrusted text."""
        return await launched(work.delegate(body.text, Origin.HTTP, body.follows), body.wait)

    @routes.post("/travel/execute")
    async def send_openclaw_on_errand(body: bodies.ErrandRequest) -> OpenClawTask:
        """Needs approval. Research in the background; the report becomes the task's `reply`."""
        bounds = Bounds(body.minutes, body.turns)
        return await launched(work.send_on_errand(body.topic, bounds, Origin.HTTP), body.wait)

    @routes.get("/openclaw/tasks")
    async def openclaw_tasks() -> bodies.OpenClawTasks:
        """Tasks and errands, the newest first."""

        async def listed() -> list[OpenClawTask]:
            return list(work.tasks.all)

        return bodies.OpenClawTasks(tasks=await call(listed()))

    @routes.get("/openclaw/tasks/{task_id}")
    async def openclaw_task(task_id: str) -> OpenClawTask:
        async def found() -> OpenClawTask:
            return work.tasks[task_id]

        return await call(found())

    @routes.post("/openclaw/tasks/{task_id}/cancel")
    async def cancel_openclaw_task(task_id: str) -> OpenClawTask:
        return await call(work.cancel(task_id))

    @routes.get("/openclaw/history")
    async def openclaw_history(task: str | None = None, limit: Limit = 50) -> bodies.OpenClawHistory:
        """Of a task, or else of OpenClaw's main conversation. It is untrusted text."""
        return bodies.OpenClawHistory(messages=await call(work.history(task, limit)))

    @routes.post("/openclaw/wake", status_code=204)
    async def wake_openclaw(body: bodies.Waking) -> None:
        """Needs approval. Gives its main conversation a note, and a turn to act on it."""
        await call(work.wake(body.text, Origin.HTTP))

    @routes.post("/openclaw/tools/invoke")
    async def invoke_openclaw_tool(body: bodies.Invocation) -> bodies.ToolOutput:
        """Needs approval. The output is untrusted text."""
        return bodies.ToolOutput(text=await call(work.invoke(body.tool, body.args, Origin.HTTP)))
