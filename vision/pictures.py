"""Picture files in, JPEG out."""

from __future__ import annotations

import io
import os
import warnings
from enum import StrEnum
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.frames import Frame

MAX_MEGAPIXELS = 64  # two 8K screens
MAX_MEGABYTES = 128
# Pillow knows dozens more, and opens some of them by running other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")
_JPEG_QUALITY = 85


class Flaw(StrEnum):
    UNREADABLE = "unreadable"  # cause
    NOT_A_PICTURE = "not_a_picture"
    DAMAGED = "damaged"  # corrupt or cut short
    TOO_MANY_PIXELS = "too_many_pixels"  # limit, in megapixels
    TOO_MANY_BYTES = "too_many_bytes"  # limit, in megabytes


_ENGLISH = {
    Flaw.UNREADABLE: "{name} cannot be read: {cause}.",
    Flaw.NOT_A_PICTURE: "{name} is not a PNG, JPEG, WebP, BMP, GIF or TIFF picture.",
    Flaw.DAMAGED: "{name} is damaged or cut short.",
    Flaw.TOO_MANY_PIXELS: "{name} is too large: the limit is {limit} megapixels.",
    Flaw.TOO_MANY_BYTES: "{name} is too large: the limit is {limit} MB.",
}


class PictureError(ValueError):
    """`values` holds the file's `name`, empty for bytes, and what is noted beside the `Flaw`."""

    def __init__(self, reason: Flaw, name: str, **values: object) -> None:
        super().__init__(_ENGLISH[reason].format(name=name or "The data", **values))
        self.reason = reason
        self.values = {"name": name, **values}


def load_picture(source: str | os.PathLike[str] | bytes) -> Frame:
    """Upright, in 8-bit colour; the first frame of an animation. Raises PictureError."""
    name = "" if isinstance(source, bytes) else Path(source).name
    content = source if isinstance(source, bytes) else _read(Path(source))
    if len(content) > MAX_MEGABYTES * 1_000_000:
        raise PictureError(Flaw.TOO_MANY_BYTES, name, limit=MAX_MEGABYTES)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=FORMATS) as image,
        ):
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            return np.array(_in_colour(image))
    except Image.DecompressionBombError:
        raise PictureError(Flaw.TOO_MANY_PIXELS, name, limit=MAX_MEGAPIXELS) from None
    except UnidentifiedImageError:
        raise PictureError(Flaw.DAMAGED if _has_signature(content) else Flaw.NOT_A_PICTURE, name) from None
    except Exception as error:  # Pillow's decoders raise nearly anything on bad data
        raise PictureError(Flaw.DAMAGED, name) from error


def as_jpeg(frame: Frame, longest_side: int) -> bytes:
    """Shrunk if need be, never enlarged, and without metadata."""
    image, file = Image.fromarray(frame), io.BytesIO()
    image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    image.save(file, "JPEG", quality=_JPEG_QUALITY, subsampling=0)  # subsampling smears coloured text
    return file.getvalue()


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():  # reading a pipe could wait for ever
            raise PictureError(Flaw.NOT_A_PICTURE, path.name)
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise PictureError(Flaw.TOO_MANY_BYTES, path.name, limit=MAX_MEGABYTES)
        return path.read_bytes()
    except OSError as error:
        raise PictureError(Flaw.UNREADABLE, path.name, cause=error.strerror) from error


def _has_signature(content: bytes) -> bool:
    return content.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"))


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these, not scale them
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = next((white for white in (1, 255, 65535) if levels.max() <= white), levels.max())
        image = Image.fromarray((levels.clip(0) * (255 / white)).round().astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    brightness, opacity = np.moveaxis(np.asarray(image.convert("LA")), -1, 0)
    is_pale = opacity.any() and brightness[opacity > 0].min() > 200  # such as white text, lost on white
    paper = Image.new("RGB", image.size, "black" if is_pale else "white")
    paper.paste(image, mask=image)  # `alpha_composite` would hold the GIL, and so the app's loop, for seconds
    return paper
