from typing import Literal, NamedTuple


class Finding(NamedTuple):
    status: Literal["ok", "off", "warning", "failed"]  # `off` is an optional feature that is not configured.
    detail: str
    fix: str = ""


def get_first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")
