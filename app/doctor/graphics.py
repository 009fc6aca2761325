"""Checks OpenGL by drawing with it, in the two ways that Deskhand does."""

from __future__ import annotations

from app.cameras.simulated_source import SimulatedSource
from app.cameras.source import CameraError
from app.doctor.apart import apart
from app.doctor.findings import Finding, Status, fault, found
from robot.phrase import Phrase
from robot.world.desk import Desk
from vision.worker import WorkerError


async def check_view() -> Finding:
    try:
        return await apart(_draw_view)
    except (WorkerError, ImportError) as error:
        return found(Status.PROBLEM, "gl.no_view", cause=str(error).rstrip("."))


async def check_simulated_camera(*, is_in_use: bool) -> Finding:
    camera = SimulatedSource(lambda: Desk(()))
    try:
        await camera.picture()
    except CameraError as error:
        fix = Phrase("camera.sentence", clause=error.reason)
        return found(fault(is_in_use=is_in_use), "gl.no_offscreen", fix)
    finally:
        camera.close()
    return found(Status.OK, "gl.offscreen")


def _draw_view() -> Finding:
    """Only for a process of its own: it loads Qt and the driver."""
    from app.ui.display import display_obstacle

    if obstacle := display_obstacle():
        return found(Status.WARNING, "gl.no_window", obstacle)  # the terminal's commands need none

    from app.ui.viewport.worker import NoContextError, is_accelerated, try_drawing

    try:
        driver = try_drawing()
    except NoContextError as error:
        return found(Status.PROBLEM, "gl.no_view", cause=str(error).rstrip("."))
    if is_accelerated(driver):
        return found(Status.OK, "gl.accelerated", driver=driver)
    return found(Status.WARNING, "gl.software", driver=driver)
