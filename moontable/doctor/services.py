"""Checks of Zhipu and of the language models, with real requests."""

from collections.abc import Iterator

from league.errors import ServiceError
from media import images
from media.services import check_pipeline
from media.zhipu.config import load_config
from moontable.doctor.findings import Finding
from moontable.doctor.storage import is_schema_current
from werewolf.llm.catalogue import list_configured_model_names
lazy from werewolf.llm.diagnostics import check_model


def check_zhipu() -> Iterator[Finding]:
    try:
        config = load_config()
        if not config.key:
            yield Finding("off", "No key is set, so the site has its built-in pictures and uploads.")
            return
        check_pipeline(config)
    except ServiceError as error:
        fix = (
            "Correct the ZHIPU_ variables, image-config.json or the account, then run `moontable media status --check`."
        )
        yield Finding("failed", str(error), fix)
    else:
        yield Finding("ok", f"{config.draw_model} drew a picture, and {config.vision_model} described it.")


def check_heic() -> Iterator[Finding]:
    if images.is_heic_supported():
        yield Finding("ok", "HEIC photos can be uploaded.")
    else:
        yield Finding("off", "HEIC photos are refused. The `heic` extra adds them.")


def check_models() -> Iterator[Finding]:
    if not is_schema_current():
        yield Finding("warning", "The models were not checked.", "Repair or migrate the database, which lists them.")
        return
    if not (names := list_configured_model_names()):
        yield Finding("off", "No language model is configured. The built-in AI needs none.")
    for name in names:
        yield from (Finding(status, f"llm:{name}: {detail}", fix) for status, detail, fix in check_model(name))
