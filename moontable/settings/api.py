"""The REST API and its OpenAPI document."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "league.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["league.rest.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["league.rest.JSONParser"],
    "EXCEPTION_HANDLER": "league.error_responses.handle_rest_exception",
    "DEFAULT_THROTTLE_CLASSES": ["moontable.throttle.MinuteThrottle"],
    "NUM_PROXIES": 0,  # The ASGI server has already applied X-Forwarded-For to the client address.
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Moontable",
    "DESCRIPTION": (
        "Werewolf and Weak Wins All for programs. Send `Authorization: Bearer TOKEN`; your account page and "
        "`moontable token NAME` make tokens. The same views and moves travel over the WebSockets `/ws/werewolf/ID/` "
        "and `/ws/bidding/ID/`, and Werewolf's over MCP at `/mcp`."
    ),
    "VERSION": "1",
    "TAGS": [{"name": "werewolf"}, {"name": "bidding", "description": "Weak Wins All"}, {"name": "leagues"}],
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "DEFAULT_GENERATOR_CLASS": "moontable.openapi.Generator",
    "POSTPROCESSING_HOOKS": [],  # The default hook would create a component for every enum.
    "ENABLE_DJANGO_DEPLOY_CHECK": False,  # The document is the same on every site, and tests cover it.
}
