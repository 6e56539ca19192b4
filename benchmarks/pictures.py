"""CPU time to serve pictures and to reject an oversized one: `python -m benchmarks.pictures`.

`benchmarks.commands` measures uploads.
"""

import json
import statistics
import time
from collections.abc import Callable

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from benchmarks.commands import create_browser
from benchmarks.generated_inputs import create_photo_file, encode_image
from benchmarks.load.site import create_temporary_site
lazy from league.accounts.services import create_account


def measure_cpu_milliseconds(operation: Callable[[], object], repeat_count: int) -> float:
    durations = []
    for _ in range(repeat_count):
        start = time.process_time()
        operation()
        durations.append(time.process_time() - start)
    return round(statistics.median(durations) * 1000, 1)


def measure_requests() -> dict[str, float]:
    account = create_account("Benchmark")
    client, avatar_url = create_browser(account), f"/pictures/player/{account.player.pk}/96/"
    oversized_file = encode_image(Image.new("1", (20_000, 20_000)), "PNG")

    def measure_get(url: str) -> float:
        return measure_cpu_milliseconds(lambda: client.get(url), 200)

    def upload_avatar(file: bytes, expected_status: int) -> None:
        assert client.post("/avatar/", {"file": SimpleUploadedFile("photo", file)}).status_code == expected_status

    result = {
        "serve_built_in_portrait_ms": measure_get(avatar_url),
        "serve_built_in_backdrop_ms": measure_get("/pictures/backdrop/night/large/"),
        "refuse_400_megapixel_png_ms": measure_cpu_milliseconds(lambda: upload_avatar(oversized_file, 400), 5),
    }
    upload_avatar(create_photo_file(1), 302)
    return result | {"serve_stored_avatar_ms": measure_get(avatar_url)}


if __name__ == "__main__":
    with create_temporary_site():
        print(json.dumps(measure_requests(), indent=2))
