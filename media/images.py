"""Decode untrusted image files, and write the resized files that pages use."""

import base64
import io
import os
import struct
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from django.utils.translation import gettext as _
lazy import pillow_heif  # The optional `heic` extra.
lazy from PIL import Image as Pillow
lazy from PIL import ImageCms, ImageOps
lazy from PIL.Image import Image as Image

from league.errors import ServiceError
from media.art.svg import PAPER
from media.models import Picture
from media.slots import PICTURE_SIZES

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP"]
MAX_FILE_BYTES = 25 * 2**20
MAX_PIXELS = 25_000_000
MAX_JPEG_PIXELS = 80_000_000  # JPEG can be decoded at a fraction of its size.
MAX_HEIC_PIXELS = 51_000_000  # The largest that phones save in this format.
MAX_PIXELS_BY_FORMAT = {"JPEG": MAX_JPEG_PIXELS, "MPO": MAX_JPEG_PIXELS, "HEIF": MAX_HEIC_PIXELS}
MAX_INPUT_SIDE_PIXELS = 30_000
MAX_STORED_SIDE_PIXELS = 1600  # At this size even random noise encodes below the vision model's 5 MB limit.
CROP_CENTRE = (0.5, 0.35)  # Faces are usually above the vertical centre.
HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx"}

_heic_lock = threading.Lock()  # Decoding the largest file takes about 400 MB, so decode one at a time.


def is_heic_supported() -> bool:
    return find_spec("pillow_heif") is not None


def format_too_large_message() -> str:
    return _("The file is larger than %(limit)d MB.") % {"limit": MAX_FILE_BYTES >> 20}


def decode_base64(text: str) -> bytes:
    """Decode plain base64 or a data: URI."""
    encoded = text.partition(",")[2] if text.startswith("data:") else text
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        detail = _("The image must be a picture's bytes in base64, not a path or link.")
        raise ServiceError("not_an_image", detail) from None


def decode_image(data: bytes) -> Image:
    """Return an upright sRGB image without metadata. The size limits are checked before any pixel is decoded."""
    if len(data) > MAX_FILE_BYTES:
        raise ServiceError("file_too_large", format_too_large_message())
    if not _is_heic(data):
        return _decode_formats(data, FORMATS)
    if not is_heic_supported():
        detail = _(
            "This site cannot read HEIC photos. Save the photo as a JPEG or take a screenshot of it, "
            "or ask the operator to install Moontable's heic extra."
        )
        raise ServiceError("heic_not_supported", detail)
    with _heic_lock:
        pillow_heif.register_heif_opener()
        return _decode_formats(data, ["HEIF"])


def _is_heic(data: bytes) -> bool:
    """The file starts with an `ftyp` box, which lists its four-byte brands."""
    box = data[: min(int.from_bytes(data[:4]), 256)]
    return box[4:8] == b"ftyp" and any(box[index : index + 4] in HEIC_BRANDS for index in range(8, len(box), 4))


def _decode_formats(data: bytes, formats: list[str]) -> Image:
    try:
        image: Image = Pillow.open(io.BytesIO(data), formats=formats)
        max_pixels = MAX_PIXELS_BY_FORMAT.get(image.format or "", MAX_PIXELS)
        if image.width * image.height > max_pixels or max(image.size) > MAX_INPUT_SIDE_PIXELS:
            raise Pillow.DecompressionBombError
        image.draft(None, (MAX_STORED_SIDE_PIXELS // 2, MAX_STORED_SIDE_PIXELS // 2))
        ImageOps.exif_transpose(image, in_place=True)
        return _downscale_to_srgb(image)
    except Pillow.DecompressionBombError:
        detail = _(
            "The picture has too many pixels. A JPEG may have %(jpeg)d million, a HEIC %(heic)d million, "
            "other formats %(other)d million, and no side more than %(side)d."
        )
        pixels = {"jpeg": MAX_JPEG_PIXELS, "heic": MAX_HEIC_PIXELS, "other": MAX_PIXELS}
        limits = {name: count // 10**6 for name, count in pixels.items()} | {"side": MAX_INPUT_SIDE_PIXELS}
        raise ServiceError("too_many_pixels", detail % limits) from None
    except Pillow.UnidentifiedImageError:
        raise ServiceError("not_an_image", _("The file is not a JPEG, PNG, WebP, GIF, AVIF or BMP picture.")) from None
    except OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error:
        raise ServiceError("damaged_image", _("The picture is damaged or cut short.")) from None


def _downscale_to_srgb(image: Image) -> Image:
    profile = image.info.get("icc_profile")
    if image.mode == "I;16":  # Converting would clip all but the darkest greys to white.
        image = image.point(lambda grey: grey / 256).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in ("CMYK", mode):
        image = image.convert(mode)
    if (scale := MAX_STORED_SIDE_PIXELS / max(image.size)) < 1:  # `thumbnail` would round a very thin side down to 0.
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image = image.resize(size, reducing_gap=2)
    if profile:
        with suppress(ImageCms.PyCMSError):  # Ignore an invalid profile, as image viewers do.
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
    image = image.convert(mode)
    image.info = {}
    return image


def encode_jpeg(image: Image) -> bytes:
    flattened = Pillow.new("RGB", image.size, PAPER)
    flattened.paste(image, mask=image if image.mode == "RGBA" else None)
    return _encode_image(flattened, "JPEG")


def write_picture_files(picture: Picture, image: Image) -> None:
    """Write and fsync the original and each crop. Call this before saving a status that implies that they exist."""
    picture.directory.mkdir(parents=True, exist_ok=True)
    _write_synced(picture.original, encode_jpeg(image))
    for size, pixels in PICTURE_SIZES.get(picture.kind, {}).items():
        cropped = ImageOps.fit(image, pixels, Pillow.Resampling.LANCZOS, centering=CROP_CENTRE)
        _write_synced(picture.get_file_path(size), _encode_image(cropped, "WEBP"))


def _encode_image(image: Image, file_format: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format, quality=88)
    return buffer.getvalue()


def _write_synced(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
