"""Stub responders that follow each provider's documented behaviour. All of their reasoning contains `SECRET`."""

import json
import time
from itertools import count, cycle

from benchmarks.stub_server import Response, make_completion, make_legal_answer

SECRET = "my-private-plan"
REASONING_TEXT = f'{SECRET}: hide. A draft: {{"target": 0, "text": "{SECRET}"}}'


def make_error_response(status, message="No.", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


def get_response_format(request):
    return request.body.get("response_format", {}).get("type")


def make_answer_with_reasoning(request):
    return json.dumps({**make_legal_answer(request), "reasoning": f"This is {SECRET}."})


def is_retry(request):
    return "could not be used" in request.question


def make_deepseek_responder():
    """Reject `json_schema`, reason unless disabled, send keep-alive lines, and sometimes return only spaces."""
    request_numbers = count()

    def respond(request):
        if get_response_format(request) == "json_schema":
            return make_error_response(400, "This response_format type is unavailable now")
        if "json" not in request.text.lower():
            return make_error_response(400, "Prompt must contain the word 'json'")
        is_blank = next(request_numbers) % 5 == 0 and not is_retry(request)
        usage = {"prompt_tokens": 100, "prompt_cache_hit_tokens": 64, "completion_tokens": 10}
        reasoning_fields = {} if request.body.get("thinking") else {"reasoning_content": REASONING_TEXT}
        reply = make_completion(
            "     " if is_blank else make_answer_with_reasoning(request), usage=usage, **reasoning_fields
        )
        return Response([b"\n", b"\n\n", b": keep-alive\n\n", json.dumps(reply.body).encode()])

    return respond


def make_zhipu_responder():
    """Reject the `thinking` field, and sometimes return a rate limit or moderation error."""
    failures = cycle(
        [
            None,
            make_error_response(429, code="1302"),
            None,
            make_error_response(400, code="1301"),
            None,
            make_completion("", "sensitive"),
            None,
            None,
        ]
    )

    def respond(request):
        if get_response_format(request) == "json_schema" or "thinking" in request.body:
            return make_error_response(400, "API 调用参数有误，请检查文档。", code="1210")
        boxed = f"<think>{REASONING_TEXT}</think><|begin_of_box|>{make_answer_with_reasoning(request)}<|end_of_box|>"
        return next(failures) or make_completion([{"type": "text", "text": boxed}])

    return respond


def make_openai_responder():
    """Reject `max_tokens` and length limits in schemas, and truncate the reply if the token limit is small."""

    def respond(request):
        if "max_tokens" in request.body:
            return make_error_response(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "maxLength" in json.dumps(request.body.get("response_format")):
            return make_error_response(400, "Invalid schema for response_format: 'maxLength' is not permitted.")
        return (
            make_completion(None, "length")
            if request.body["max_completion_tokens"] < 1000
            else make_completion(make_answer_with_reasoning(request))
        )

    return respond


def make_ollama_responder():
    return lambda request: make_completion(make_answer_with_reasoning(request), reasoning=REASONING_TEXT)


def make_llama_cpp_responder():
    """Put reasoning in the content in several formats, and enforce a smaller context than configured."""
    templates = cycle(["<think>{0}</think>\n{1}", "{0}</think>```json\n{1}\n```", "Sure!\n{1}\n<think>{0}"])

    def respond(request):
        if len(request.text) > 9000:
            return make_error_response(
                400, "request exceeds the available context size", code=400, type="exceed_context_size_error"
            )
        return make_completion(next(templates).format(REASONING_TEXT, make_answer_with_reasoning(request)))

    return respond


def make_leaking_responder():
    """Leak reasoning into the speech text, in a different format each time."""
    texts = cycle(
        [
            f"<think>{SECRET}</think>Good morning.",
            f"Good morning. <thinking>{SECRET}",
            f"Good morning. This is {SECRET}.",
            f"Good morning. (Reasoning: {SECRET})",
            f"大家好。（内心：{SECRET}）",
            f"I am a wolf. {SECRET}",
        ]
    )

    def respond(request):
        fields = json.loads(make_answer_with_reasoning(request))
        is_speech = "Speak to the table" in request.question
        return make_completion({**fields, "text": next(texts)} if is_speech else fields)

    return respond


def make_invalid_responder():
    contents = [
        REASONING_TEXT[:21],
        "",
        "[]",
        "{}",
        "{" * 5000,
        '{"a":' * 5000,
        f"<think>{REASONING_TEXT}",
        '{"text": "unfinish',
    ]
    contents += [
        {"action": ["vote"], "target": target, "text": 5} for target in (None, "false", True, 99, "the quiet one")
    ]
    replies = cycle(map(make_completion, contents))
    return lambda request: next(replies)


def make_slow_responder():
    def respond(request):
        time.sleep(1)
        return make_completion(make_answer_with_reasoning(request))

    return respond


def make_endless_responder():
    def generate_keep_alives():
        while True:
            time.sleep(0.02)
            yield b"\n"

    return lambda request: Response(generate_keep_alives())
