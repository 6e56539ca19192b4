"""Lists a URL for every route of the URL configuration, and a call for every read-only MCP tool."""

from itertools import product

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.urls import URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from league.leagues.models import League
from league.rooms.models import Room
from league.tables.models import Game
from moontable.mcp.tools import TOOLS

# The model whose primary key a route's `pk` is.
PK_MODELS = {
    "agent-delete": "accounts.Account",
    "knowledge-measured": "knowledge.KnowledgeBase",
    "league-ban-lift": "leagues.Ban",
    "league-member-change": "leagues.Membership",
    "league-member-remove": "leagues.Membership",
    "league-transfer": "leagues.Membership",
    "penalty-create": "ratings.Season",
    "penalty-withdraw": "ratings.Penalty",
    "season-points": "ratings.Season",
    "player-detail": "accounts.Player",
    "season-close": "ratings.Season",
    "token-create": "accounts.Account",
    "token-revoke": "accounts.ApiToken",
}
# Query strings to request in addition to the bare URL. `o` is the admin's sort column.
EXTRA_QUERIES = {
    "api-werewolf-game": ["after=3"],
    "tables_game_changelist": ["show=needs_attention", "show=all&o=1.2.3.4.5.6.7"],
}


class UnknownParameterError(LookupError):
    def __init__(self, owner, parameter):
        super().__init__(f"{owner} has the parameter `{parameter}`. Add its values to {__name__}.")


def list_urls():
    """Call this while the games run, so that the ids of the rows that they create are included."""
    urls = []
    for regex, pattern in _walk_patterns(get_resolver().url_patterns):
        for template, parameters in normalize(regex):
            for values in product(*(_list_parameter_values(pattern, name) for name in parameters)):
                url = "/" + template % dict(zip(parameters, values, strict=True))
                assert resolve(url).func == pattern.callback, f"{url} does not reach the route {regex}."
                urls += [url, *(f"{url}?{query}" for query in EXTRA_QUERIES.get(pattern.name, ()))]
    return urls


def list_tool_calls():
    """Return `(tool name, arguments)` pairs. Optional arguments keep their defaults, except those listed here."""
    known_values = {"game_id": _list_game_ids(), "wait": [0], "identities": [None, True]}
    calls = []
    for name, tool in TOOLS.items():
        if tool.read_only:
            if unknown_names := set(tool.schema.get("required", ())) - known_values.keys():
                raise UnknownParameterError(name, min(unknown_names))
            names = [each for each in known_values if each in tool.arguments_model.model_fields]
            calls += [
                (name, dict(zip(names, values, strict=True))) for values in product(*map(known_values.get, names))
            ]
    return calls


def _walk_patterns(patterns, prefix=""):
    for pattern in patterns:
        regex = prefix + pattern.pattern.regex.pattern.removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from _walk_patterns(pattern.url_patterns, regex)
        else:
            yield regex, pattern


def _list_parameter_values(pattern, name):
    model_admin = getattr(pattern.callback, "model_admin", None)
    match name:
        case "game_id" if pattern.callback.__module__.startswith("bidding."):  # It rejects any Werewolf game.
            return _list_game_ids()[:1]
        case "game_id":
            return _list_game_ids()
        case "object_id" if model_admin and pattern.name:
            return _list_primary_keys(model_admin.model)
        case "object_id":  # A redirect to another route.
            return _list_game_ids()[:1]
        case "pk" if pattern.name in PK_MODELS:
            return _list_primary_keys(apps.get_model(PK_MODELS[pattern.name]))
        case "content_type_id":
            return [ContentType.objects.get(model="game").pk]  # `get_for_model` would fill a cache in one variant.
        case "slug":
            return [League.objects.get().slug]
        case "code" if pattern.name.startswith("room-"):
            return [Room.objects.earliest("pk").code]
        case "code":
            return [League.objects.get().invitation]
        case "kind":
            return ["role" if pattern.name == "picture" else "werewolf"]
    # These identify nothing that a game creates or changes.
    constants = {"key": "wolf", "size": "40", "secret": "unused", "url": "unknown", "app_label": "tables"}
    constants |= {"picture_id": "00000000-0000-0000-0000-000000000000", "entry_path": "site/site.js"}
    if name not in constants:
        raise UnknownParameterError(pattern, name)
    return [constants[name]]


def _list_game_ids():
    return [str(pk) for pk in Game.objects.order_by("created_at").values_list("pk", flat=True)]


def _list_primary_keys(model):
    """Return every game's id. For another model, return its newest row's id, which hidden rows would change."""
    if model is Game:
        return _list_game_ids()
    return [model._base_manager.order_by("pk").values_list("pk", flat=True).last() or 1]
