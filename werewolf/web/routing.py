"""WebSocket URL patterns."""

from django.urls import path

from werewolf.web.consumers import SharedScreenConsumer, WerewolfConsumer

websocket_urlpatterns = [
    path("ws/werewolf/<uuid:game_id>/", WerewolfConsumer.as_asgi(), name="werewolf-socket"),
    path("ws/werewolf/<uuid:game_id>/screen/", SharedScreenConsumer.as_asgi(), name="werewolf-screen-socket"),
]
