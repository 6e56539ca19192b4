"""`moontable media`: the command-line interface of the image pipeline."""

import argparse
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from league import commands
from league.errors import ServiceError
from media import images, prompts, selectors, services
from media.zhipu.config import ZhipuConfig, load_config


class Command(commands.Command):
    help = "Draw pictures with CogView, and describe them with GLM-4V."

    def add_arguments(self, parser: CommandParser) -> None:
        subparsers = parser.add_subparsers(dest="subcommand", required=True)

        draw = self.add_subcommand(subparsers, "draw", "Draw a picture and store it.")
        draw.add_argument("prompt")
        draw.add_argument("--size", default="", help="Such as 1344x768.")
        draw.add_argument("--style", choices=prompts.STYLES, help="Add a style preset to the prompt.")

        look = self.add_subcommand(subparsers, "look", "Describe a picture file.")
        look.add_argument("file", type=Path)
        question_group = look.add_mutually_exclusive_group()
        question_group.add_argument("--question", default="", help="Ask this instead.")
        question_group.add_argument("--style", action="store_true", help="Turn the picture into a style prompt.")

        status = self.add_subcommand(subparsers, "status", "Show the settings and the queue.")
        status.add_argument("--check", action="store_true", help="Test both models with real requests.")

        parser.add_argument("--config", type=Path, help="An image-config.json to use instead of the data directory's.")
        for subparser in (draw, look, status):
            subparser.add_argument(
                "--config", type=Path, default=argparse.SUPPRESS, help="An image-config.json to use."
            )

    def run(self, **options: Any) -> dict[str, Any]:
        config = load_config(options["config"])
        handler = {"draw": _draw_picture, "look": _describe_file, "status": _get_status}[options["subcommand"]]
        with commands.show_spinner("Waiting for Zhipu"):
            return handler(config, options)

    def describe(self, result: dict[str, Any]) -> str:
        if "pictures" not in result:
            if result.get("problem"):
                self.stderr.write(result["problem"])
            return result.get("path") or result["text"]
        counts = ", ".join(f"{count} {status}" for status, count in result["pictures"].items())
        fields = result | {"pictures": counts, "configured": "yes" if result["configured"] else "no"}
        return super().describe({name: value for name, value in fields.items() if value and name != "latest"})


def _draw_picture(config: ZhipuConfig, options: dict[str, Any]) -> dict[str, Any]:
    style = prompts.STYLES[options["style"]][1] if options["style"] else ""
    picture = services.draw_picture(prompts.append_style(options["prompt"], style), options["size"], config)
    path = picture.original
    if config.asset_directory:
        try:
            config.asset_directory.mkdir(parents=True, exist_ok=True)
            path = Path(shutil.copy(path, config.asset_directory / f"{picture.pk}.jpg"))
        except OSError as error:
            raise ServiceError(
                "bad_config", f"The picture is at {path}, but copying it to assetDir failed: {error}"
            ) from None
    return {"id": str(picture.pk), "path": str(path.resolve()), "problem": picture.problem}


def _describe_file(config: ZhipuConfig, options: dict[str, Any]) -> dict[str, Any]:
    try:
        with options["file"].open("rb") as file:
            data = file.read(images.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ServiceError("no_such_file", f"Cannot read {options['file']}: {error.strerror}.") from None
    question = prompts.STYLE_QUESTION if options["style"] else options["question"]
    return {"text": services.describe_picture(data, question, config)}


def _get_status(config: ZhipuConfig, options: dict[str, Any]) -> dict[str, Any]:
    file = options["config"] or settings.IMAGE_CONFIG_FILE
    paths = {
        "config_file": str(file) if file.exists() else f"none at {file}",
        "asset_folder": str(config.asset_directory or ""),
    }
    return selectors.get_pipeline_status(config) | paths | (services.check_pipeline(config) if options["check"] else {})
