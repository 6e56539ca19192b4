"""The limits and address filter for image downloads, tested only against the stub's loopback servers."""

import gzip
import itertools
import time

import pytest

from media.images import MAX_FILE_BYTES
from media.zhipu import transfer
from media.zhipu.client import ZhipuClient
from media.zhipu.config import load_config
from media.zhipu.errors import ZhipuError
from tests.media.zhipu_stub_server import StubResponse


def get_download_error_code(link, network="loopback"):
    with pytest.raises(ZhipuError) as exception_info:
        transfer.download_file(link, network)
    return exception_info.value.code


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"])
def test_public_api_cannot_link_to_loopback(zhipu, host):
    assert get_download_error_code(zhipu.files_url.replace("127.0.0.1", host), "public") == "unsafe_link"
    assert not zhipu.calls


def test_loopback_api_can_link_to_loopback(zhipu):
    zhipu.queued_responses["file"].extend(
        [StubResponse(302, b"", {"Location": "/moved"}), StubResponse(200, b"pixels")]
    )
    assert transfer.download_file(zhipu.files_url, transfer.classify_network(zhipu.base_url)) == b"pixels"


def test_file_url_is_rejected_as_link_and_as_redirect(zhipu, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    zhipu.queued_responses["file"].append(StubResponse(302, b"", {"Location": private.as_uri()}))

    assert (
        get_download_error_code(private.as_uri())
        == get_download_error_code(str(private))
        == get_download_error_code(zhipu.files_url)
        == "unsafe_link"
    )


def test_redirect_loop_with_unbounded_bodies_terminates(zhipu):
    zhipu.queued_responses["file"].extend(
        [StubResponse(302, itertools.repeat(b"x" * 1024), {"Location": "/again"})] * 9
    )
    assert get_download_error_code(zhipu.files_url) == "dead_link"


def test_size_limit_applies_without_content_length_and_after_decompression(zhipu):
    compressed = StubResponse(200, gzip.compress(bytes(MAX_FILE_BYTES + 1), 1), {"Content-Encoding": "gzip"})
    zhipu.queued_responses["file"].extend([StubResponse(200, itertools.repeat(bytes(2**20))), compressed])
    assert [get_download_error_code(zhipu.files_url), get_download_error_code(zhipu.files_url)] == ["too_large"] * 2


def test_slow_response_exceeds_download_timeout(zhipu, monkeypatch):
    monkeypatch.setattr(transfer, "DOWNLOAD_TIMEOUT_SECONDS", 0.2)
    zhipu.queued_responses["file"].append(StubResponse(200, (time.sleep(0.01) or b"x" for _ in itertools.count())))
    assert get_download_error_code(zhipu.files_url) == "link_unreachable"


def test_api_request_does_not_follow_redirect(zhipu):
    zhipu.queued_responses["draw"].append(StubResponse(307, b"", {"Location": zhipu.files_url}))
    with pytest.raises(ZhipuError, match="HTTP 307"):
        ZhipuClient(load_config()).generate_image("a rabbit")
    assert "file" not in zhipu.calls
