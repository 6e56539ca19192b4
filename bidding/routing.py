"""WebSocket URL patterns."""

from django.urls import path

from bidding.consumers import MatchConsumer, WireConsumer

websocket_urlpatterns = [
    path("ws/bidding/<uuid:game_id>/", MatchConsumer.as_asgi(), name="bidding-socket"),
    path("ws/bidding/<uuid:game_id>/wire/", WireConsumer.as_asgi(), name="bidding-wire"),
]
