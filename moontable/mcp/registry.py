"""The tool registry. A tool is a function of `request` and `arguments`; its docstring is its description."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from league.accounts.authentication import get_request_account
from league.errors import Forbidden
from league.tables.payloads import JsonObject
from league.tables.request_pool import run_in_thread
from league.tables.short_calls import ShortCall
lazy from moontable.mcp.arguments import Arguments

# Takes a tool's parsed arguments.
type ShortCallPlanner = Callable[[Any], ShortCall | None]
# A dataclass evaluates its annotations, which would import Pydantic into servers that get no MCP request.
type ArgumentsModel = type[Arguments]


@dataclass(frozen=True)
class Tool:
    run: Callable[[HttpRequest, Any], Any]
    description: str
    arguments_model: ArgumentsModel
    schema: JsonObject
    read_only: bool
    destructive: bool
    permission: str
    plan_short_call: ShortCallPlanner | None = None

    async def call(self, request: HttpRequest, raw_arguments: JsonObject) -> JsonObject:
        account = get_request_account(request)
        if self.permission and not (account.is_staff and await run_in_thread(account.has_perm)(self.permission)):
            raise Forbidden("operators_only", _("Only an operator with the admin's permission for it can do that."))
        return await self.run(request, self.arguments_model.parse(raw_arguments))


TOOLS: dict[str, Tool] = {}


def register_tool[Function: Callable[..., Any]](
    *, read_only: bool = False, destructive: bool = False, permission: str = ""
) -> Callable[[Function], Function]:
    """Register a tool under its function's name. `permission` is what the admin requires for the same action.

    `destructive` marks a tool that removes something irreversibly; a client may ask its user before each such call.
    A synchronous function runs on a thread. A function that waits should be `async`, so that it occupies none.
    """

    def register(function: Function) -> Function:
        model = get_type_hints(function)["arguments"]
        run = function if inspect.iscoroutinefunction(function) else run_in_thread(function)
        description = inspect.getdoc(function) or ""
        TOOLS[function.__name__] = Tool(
            run, description, model, model.build_schema(), read_only, destructive, permission
        )
        return function

    return register


def register_short_call(tool: Callable[..., Any]) -> Callable[[ShortCallPlanner], ShortCallPlanner]:
    """Offer `tool`, which must need no permission, on the short path."""

    def register(planner: ShortCallPlanner) -> ShortCallPlanner:
        TOOLS[tool.__name__] = replace(TOOLS[tool.__name__], plan_short_call=planner)
        return planner

    return register


def build_public_url(request: HttpRequest, path: str) -> str:
    """Return an absolute URL for a person, who may be on a different host from the calling agent."""
    return settings.SITE_URLS[0] + path if settings.SITE_URLS else request.build_absolute_uri(path)
