"""The drawing process. It answers each pickled Shot with a Picture.

An answer of None means that the picture needs more work: send None to go on, or a newer Shot.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys

import mujoco
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

from app.ui.viewport.studio import Studio

GL_RENDERER = 0x1F01
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "gdi generic")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the app's to handle
    pictures = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a driver prints stays out of the pictures
    mujoco.set_mju_user_warning(print)  # or MuJoCo writes a log file into the working directory

    application = QGuiApplication(sys.argv)
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CompatibilityProfile)
    QSurfaceFormat.setDefaultFormat(wanted)
    surface, context = QOffscreenSurface(), QOpenGLContext(application)
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        sys.exit("No OpenGL context could be created.")

    driver = str(context.functions().glGetString(GL_RENDERER)).lower()
    studio = Studio(accelerated=not any(name in driver for name in SOFTWARE_RENDERERS))
    try:
        while True:
            if (shot := pickle.load(sys.stdin.buffer)) is not None:
                work = studio.draw(shot)
            pickle.dump(next(work), pictures)
            pictures.flush()
    except (EOFError, BrokenPipeError):
        pass  # the app has gone
    finally:
        studio.close()


if __name__ == "__main__":
    main()
