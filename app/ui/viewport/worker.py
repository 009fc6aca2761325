"""The drawing process. It answers each pickled Shot with a Picture.

An answer of None means that the picture needs more work: send None to go on, or a newer Shot.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import mujoco
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

from app.ui.viewport.orbit import Orbit
from app.ui.viewport.shot import Look, Shot
from app.ui.viewport.studio import Studio
from robot.world.desk import Desk

NICENESS = 10  # software GL fills every core, and must give way to the window and the arm
GL_RENDERER = 0x1F01
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "gdi generic")


class NoContextError(Exception):
    """This computer has no OpenGL for Qt."""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the app's to handle
    if sys.platform != "win32":
        os.nice(NICENESS)
    pictures = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a driver prints stays out of the pictures
    try:
        with _open_studio() as (studio, _):
            while True:
                if (shot := pickle.load(sys.stdin.buffer)) is not None:
                    work = studio.draw(shot)
                pickle.dump(next(work), pictures)
                pictures.flush()
    except NoContextError as error:
        sys.exit(str(error))
    except (EOFError, BrokenPipeError):
        pass  # the app has gone


def try_drawing() -> str:
    """Draw one picture, and return the driver's name. Only for a process with no other use for Qt."""
    with _open_studio() as (studio, driver):
        next(studio.draw(Shot(Desk(()), Orbit(), (64, 64), Look())))
    return driver


def is_accelerated(driver: str) -> bool:
    return not any(name in driver.lower() for name in SOFTWARE_RENDERERS)


@contextmanager
def _open_studio() -> Iterator[tuple[Studio, str]]:
    """Also gives the driver's name."""
    mujoco.set_mju_user_warning(print)  # or MuJoCo writes a log file into the working directory
    application = QGuiApplication(sys.argv)
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CompatibilityProfile)
    QSurfaceFormat.setDefaultFormat(wanted)
    surface, context = QOffscreenSurface(), QOpenGLContext(application)
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        raise NoContextError("No OpenGL context could be created.")
    driver = str(context.functions().glGetString(GL_RENDERER))
    with closing(Studio(accelerated=is_accelerated(driver))) as studio:
        yield studio, driver


if __name__ == "__main__":
    main()
