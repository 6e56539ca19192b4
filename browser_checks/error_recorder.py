"""Middleware that makes error_recorder.js the first script of every page.

WebKit's driver can neither read the console nor run a script before the page's own.
"""

from pathlib import Path

from django.http import HttpResponse

SCRIPT_URL = "/error-recorder.js"
SCRIPT = Path(__file__).with_suffix(".js").read_text()
CHARSET_TAG = b'<meta charset="utf-8">'


def inject_error_recorder(get_response):
    def handle_request(request):
        if request.path == SCRIPT_URL:
            return HttpResponse(SCRIPT, content_type="text/javascript")
        request.META.pop("HTTP_ACCEPT_ENCODING", None)  # A compressed page could not be edited.
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            script_tag = f'<script src="{SCRIPT_URL}"></script>'.encode()
            response.content = response.content.replace(CHARSET_TAG, CHARSET_TAG + script_tag, count=1)
        return response

    return handle_request
