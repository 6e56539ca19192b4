"""Decoding and storing the image variants that cameras and editors produce."""

import io
import random
import struct
import sys
import zlib

import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms

from league.errors import ServiceError
from media import images, services
from media.slots import Slot
from tests.media.helpers import read_image
from tests.media.zhipu_stub_server import IMAGE_COLOUR, make_picture_file

WOLF_SLOT = Slot("role", "wolf")


def encode_image(image, file_format, **options):
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()


def make_png_with_declared_size(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    valid_png = make_picture_file(file_format="PNG")
    return valid_png[:12] + header + struct.pack(">I", zlib.crc32(header)) + valid_png[33:]


PLAIN_IMAGE = Image.new("RGB", (60, 40), IMAGE_COLOUR)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SAMPLE_FILES = {
    **{name: encode_image(PLAIN_IMAGE, name) for name in images.FORMATS},
    "CMYK": encode_image(PLAIN_IMAGE.convert("CMYK"), "JPEG"),
    "progressive": encode_image(PLAIN_IMAGE, "JPEG", progressive=True),
    "two exposures": encode_image(PLAIN_IMAGE, "MPO", save_all=True, append_images=[PLAIN_IMAGE]),
    "animated": encode_image(PLAIN_IMAGE, "GIF", save_all=True, append_images=[Image.new("RGB", (60, 40), "red")]),
    "colour profile": encode_image(PLAIN_IMAGE, "JPEG", icc_profile=SRGB),
    "broken profile": encode_image(PLAIN_IMAGE, "JPEG", icc_profile=b"nonsense"),
    "one pixel": make_picture_file((1, 1), file_format="PNG"),
    "one pixel high": make_picture_file((9000, 1), file_format="PNG"),
}


@pytest.mark.parametrize("name", SAMPLE_FILES)
def test_decoding_preserves_colour_in_every_format(name):
    assert images.decode_image(SAMPLE_FILES[name]).getpixel((0, 0))[:3] == pytest.approx(IMAGE_COLOUR, abs=6)


def test_sixteen_bit_grey_is_not_clipped():
    file = make_picture_file(colour=0x8000, file_format="PNG", mode="I;16")
    assert images.decode_image(file).getpixel((0, 0)) == (128, 128, 128)


def test_upload_applies_exif_orientation_and_strips_metadata(db):
    sideways = Image.new("RGB", (400, 300), "blue")
    sideways.paste("red", (0, 0, 200, 300))
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "SECRET camera"})
    file = encode_image(sideways, "JPEG", exif=exif, comment="SECRET note", xmp=b"SECRET place", icc_profile=SRGB)

    picture = services.upload_picture(WOLF_SLOT, file)

    stored = read_image(picture.get_file_path("256"))
    assert stored.getpixel((500, 10)) == pytest.approx((255, 0, 0), abs=8)
    assert stored.getpixel((10, 500)) == pytest.approx((0, 0, 255), abs=8)
    assert [b"SECRET" in path.read_bytes() for path in picture.directory.iterdir()] == [False] * 5


@pytest.mark.parametrize("file_format", ["PNG", "WEBP", "GIF"])
def test_transparency_is_kept_in_crops_and_flattened_in_original(db, file_format):
    picture = services.upload_picture(
        WOLF_SLOT, make_picture_file(colour=(0, 0, 0, 0), file_format=file_format, mode="RGBA")
    )
    assert read_image(picture.get_file_path("40")).getpixel((5, 5))[3] == 0
    assert min(read_image(picture.original).getpixel((5, 5))) > 200


def test_random_noise_encodes_below_vision_model_limit():
    side = images.MAX_STORED_SIDE_PIXELS
    noise = Image.frombytes("RGB", (side, side), random.Random(1).randbytes(side * side * 3))
    assert len(images.encode_jpeg(noise)) * 4 / 3 < 5_000_000


@pytest.mark.parametrize(
    ("make_file", "code"),
    [
        (lambda: make_png_with_declared_size(6000, 6000), "too_many_pixels"),
        (lambda: make_png_with_declared_size(20_000_000, 1), "too_many_pixels"),
        (lambda: make_png_with_declared_size(100_000, 100_000), "too_many_pixels"),
        (lambda: make_picture_file() + bytes(images.MAX_FILE_BYTES), "file_too_large"),
        (lambda: b"", "not_an_image"),
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>', "not_an_image"),
        (lambda: make_picture_file((900, 900))[:2000], "damaged_image"),
    ],
)
def test_invalid_file_raises_specific_error_code(make_file, code):
    with pytest.raises(ServiceError) as exception_info:
        images.decode_image(make_file())
    assert exception_info.value.code == code


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(SAMPLE_FILES.values())), st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_corrupted_file_decodes_or_raises_service_error(file, position, noise):
    try:
        image = images.decode_image(file[:position] + noise + file[position + len(noise) :])
    except ServiceError:
        return
    assert Image.open(io.BytesIO(images.encode_jpeg(image))).size == image.size


def make_heic_file():
    """Return a 96x64 photo that a phone took upright, with the camera's name in its metadata."""
    exif, buffer = Image.Exif(), io.BytesIO()
    exif.update({0x0112: 6, 0x010F: "Phone"})
    pillow_heif.from_pillow(Image.new("RGB", (96, 64), IMAGE_COLOUR)).save(buffer, exif=exif.tobytes())
    return buffer.getvalue()


def test_heic_photo_is_decoded_upright_without_metadata():
    image = images.decode_image(make_heic_file())
    assert (image.size, image.info) == ((64, 96), {})
    assert image.getpixel((8, 8)) == pytest.approx(IMAGE_COLOUR, abs=6)
    with pytest.raises(ServiceError, match="damaged"):
        images.decode_image(make_heic_file()[:-80])


def test_heic_photo_without_extra_says_what_to_do(monkeypatch):
    data = make_heic_file()
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(ServiceError, match=r"HEIC.*JPEG.*heic"):
        images.decode_image(data)
