"""Helpers shared by the media tests."""

from PIL import Image


def read_image(path):
    """Load an image into memory and close its file."""
    with Image.open(path) as image:
        return image.copy()
