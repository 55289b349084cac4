"""Photos from disk, however they were saved."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.errors import VisionError
from vision.reading import Array

MOST_BYTES = 200 * 2**20
MOST_PIXELS = 110_000_000
_FORMATS = ("JPEG", "HEIF", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM")

pi_heif.register_heif_opener()


def _as_bgr(photo: Image.Image) -> Array:
    ImageOps.exif_transpose(photo, in_place=True)
    if photo.mode.startswith("I"):  # 16 bits of grey, which converting would clip
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "grey"), photo.convert("RGBA"))
    return cv2.cvtColor(np.asarray(photo.convert("RGB")), cv2.COLOR_RGB2BGR)


def _whole_jpeg(path: Path) -> Array | None:
    """OpenCV is quicker than Pillow, but paints a cut-off file grey: it gets only files that end properly."""
    data = path.read_bytes()
    if data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda"):
        return None
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def load_image(path: str | Path) -> Array:
    """An upright BGR picture."""
    path = Path(path)
    if not path.is_file():
        raise VisionError(f"{path}: {'this is a folder, not a photo' if path.is_dir() else 'no such file'}")
    if path.stat().st_size > MOST_BYTES:
        raise VisionError(f"{path}: the file is larger than the limit of {MOST_BYTES // 2**20} MB")
    too_large = VisionError(f"{path}: the picture is larger than the limit of {MOST_PIXELS // 10**6} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as photo:
            if photo.width * photo.height > MOST_PIXELS:
                raise too_large
            quick = _whole_jpeg(path) if photo.format in ("JPEG", "MPO") else None
            return _as_bgr(photo) if quick is None else quick
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        readable = "JPEG, HEIC, PNG, WebP, BMP, TIFF and GIF can be read"
        raise VisionError(f"{path}: not a picture, or one that is cut short ({readable})") from None
    except PermissionError:
        raise VisionError(f"{path}: no permission to read it") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, cv2.error):
        raise VisionError(f"{path}: the picture is cut short or damaged") from None
