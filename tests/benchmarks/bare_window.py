"""The least that shows the default desk with PySide6 and MuJoCo: the yardstick of `launch.py`.

With a file as its argument it loads that compiled model. Otherwise it builds the scene as Deskhand does.
"""

import sys

import mujoco
import numpy as np
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QPixmap
from PySide6.QtWidgets import QApplication, QLabel

WIDTH, HEIGHT = 900, 650  # px, about the viewport's first size


def build_model():
    from robot.arm.looks.stage import dressed_spec
    from robot.world.scene import DEFAULT_SCENE, load_scene

    return dressed_spec(load_scene(DEFAULT_SCENE)).compile()


def draw(model):
    model.vis.global_.offwidth, model.vis.global_.offheight = WIDTH, HEIGHT
    model.vis.quality.shadowsize, model.vis.quality.offsamples = 1024, 0
    data, scene, camera = mujoco.MjData(model), mujoco.MjvScene(model, 1000), mujoco.MjvCamera()
    camera.lookat, camera.distance, camera.azimuth, camera.elevation = (0.15, 0, 0.05), 0.7, 152, -27
    mujoco.mj_forward(model, data)
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    area, pixels = mujoco.MjrRect(0, 0, WIDTH, HEIGHT), np.empty((HEIGHT, WIDTH, 3), np.uint8)
    mujoco.mjr_render(area, scene, context)
    mujoco.mjr_readPixels(pixels, None, area, context)
    return QImage(pixels.data, WIDTH, HEIGHT, 3 * WIDTH, QImage.Format.Format_RGB888).flipped()


if __name__ == "__main__":
    application = QApplication([])
    surface, gl = QOffscreenSurface(), QOpenGLContext()
    surface.create()
    assert gl.create() and gl.makeCurrent(surface)
    model = mujoco.MjModel.from_binary_path(sys.argv[1]) if sys.argv[1:] else build_model()
    label = QLabel(pixmap=QPixmap(draw(model)))
    label.move(420, 70)
    label.show()
    application.exec()
