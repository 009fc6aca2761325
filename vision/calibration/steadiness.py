"""Whether a camera has moved: whether one motion of it explains how the background has slid.

A thing, a hand or a shadow moves a few probes in one place, and the rest contradict them.
"""

from __future__ import annotations

import numpy as np

from vision.calibration.judging import rms, workspace_in_view
from vision.calibration.probes import WIDTH, Slides, slides
from vision.calibration.results import TILE, Signature, Steadiness, Verdict
from vision.desk.camera import Array, Calibration
from vision.frames import Frame

TOLERANCE = 2.0  # mm on the desk; under 3, so that a nudge of 3 is caught though it be measured low
_MOST_DOUBT = 0.7  # mm, as a standard deviation, for saying that it has not moved
_NUDGE = np.array([0.02] * 3 + [0.01] * 3)  # rad and m: the size of motion that is expected
_PRECISION = 0.2  # pixels, of one probe
_AGREEING = 0.6  # pixels
_SLID = 0.7  # pixels
_FEWEST = 6  # probes
_OUTNUMBERING = 5
_WIDESPREAD = 0.4  # of the picture's width
_TRIALS, _REFITS = 500, 4
_RICH = 0.4  # probes for each tile of the picture
_GONE = 0.12  # of the probes
_FARTHEST = 3.0  # m


def check(frame: Frame, signature: Signature, calibration: Calibration) -> Steadiness:
    """The frame may have any size, in the shape that was calibrated."""
    count = len(signature.probes)
    if count < _FEWEST:
        return Steadiness(Verdict.UNSURE)
    lens = calibration.lens
    small = lens.resized(WIDTH, round(lens.height * WIDTH / lens.width))
    camera = Calibration(small, calibration.rotation, calibration.translation)
    found = slides(frame, signature)
    agreeing, steadiness = _judged(found, camera)
    is_rich = count > _RICH * small.width * small.height / TILE**2
    if (
        steadiness.verdict is not Verdict.MOVED
        and is_rich
        and found.replaced > 0.5
        and agreeing < _GONE * count
    ):
        return Steadiness(Verdict.STRANGE)
    return steadiness


def _judged(found: Slides, camera: Calibration) -> tuple[int, Steadiness]:
    """With the number of probes that speak for it."""
    lengths = found.lengths
    if len(lengths) < _FEWEST:
        return 0, Steadiness(Verdict.UNSURE)
    rays = camera.rays(found.places)
    depths = np.minimum(camera.eye[2] / np.maximum(-rays[:, 2:], 1e-6), _FARTHEST)  # as if all were desk
    rates = np.einsum("pk,pkm->pm", found.directions, _flow(camera, camera.eye + rays * depths))
    on_desk = _displacement(camera)

    motion = _consensus(rates, lengths)
    agrees, is_still = np.abs(rates @ motion - lengths) < _AGREEING, np.abs(lengths) < _AGREEING
    witnesses = found.places[agrees & (np.abs(lengths) > _SLID)]
    millimetres = rms(np.linalg.norm(on_desk @ motion, axis=1))
    is_outnumbering = len(witnesses) >= max(_FEWEST, _OUTNUMBERING * np.sum(is_still & ~agrees))
    is_borne_out = is_outnumbering and np.hypot(*np.ptp(witnesses, axis=0)) > _WIDESPREAD * WIDTH
    if is_borne_out and millimetres > TOLERANCE:
        return int(agrees.sum()), Steadiness(Verdict.MOVED, millimetres)

    # Grain that runs one way says nothing of a slide along it.
    holding = rates[agrees if is_borne_out else is_still]
    spread = np.linalg.inv(holding.T @ holding / _PRECISION**2 + np.eye(6))
    doubt = np.sqrt(np.einsum("pkm,mn,pkn->", on_desk, spread, on_desk) / len(on_desk))
    is_sure = len(holding) >= _FEWEST and doubt < _MOST_DOUBT
    return int(agrees.sum()), Steadiness(Verdict.STILL if is_sure else Verdict.UNSURE)


def _flow(camera: Calibration, points: Array) -> Array:
    """How far each point's pixel moves for a nudge about, and along, each of the camera's axes."""
    seen, small = points @ camera.axes.T + camera.translation, 1e-3
    turns = np.cross(np.eye(3), seen[:, None])
    moves = np.concatenate([turns, np.broadcast_to(np.eye(3), turns.shape)], axis=1) * _NUDGE[:, None]
    moved = (seen[:, None] + small * moves - camera.translation) @ camera.axes
    return np.asarray((camera.project(moved) - camera.project(points)[:, None]).transpose(0, 2, 1) / small)


def _displacement(camera: Calibration) -> Array:
    """The same, as millimetres by which points of the workspace seem to move."""
    points, small = workspace_in_view(camera), 1e-3
    pixels = camera.project(points)[:, None]
    moved = camera.on_plane(pixels + small * _flow(camera, points).transpose(0, 2, 1))
    return np.asarray(1000 * (moved - camera.on_plane(pixels)).transpose(0, 2, 1) / small)


def _consensus(rates: Array, lengths: Array) -> Array:
    """The motion that most probes agree on. Those that alone tell of some direction are tried most."""
    leverage = np.einsum("pm,mn,pn->p", rates, np.linalg.inv(rates.T @ rates + np.eye(6)), rates)
    chosen = np.random.default_rng(0).multinomial(6, leverage / leverage.sum(), _TRIALS) > 0
    chosen[0] = np.abs(lengths) < _AGREEING
    products = (rates[:, :, None] * rates[:, None]).reshape(len(rates), -1)
    for _ in range(_REFITS):  # each time to the smallest motion that fits
        normals = (chosen @ products).reshape(-1, 6, 6) + _PRECISION**2 * np.eye(6)
        motions = np.linalg.solve(normals, ((chosen * lengths) @ rates)[..., None])[..., 0]
        off = np.abs(motions @ rates.T - lengths)
        chosen = off < _AGREEING
    losses = np.minimum(off, _AGREEING) ** 4  # or many near misses on grain would outweigh a desk's edges
    return np.asarray(motions[losses.sum(axis=1).argmin()])
