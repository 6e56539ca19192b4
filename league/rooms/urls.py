"""URL patterns of rooms."""

from django.urls import path

from league.rooms import page_api, views

urlpatterns = [
    path("r/", views.follow_code, name="room-code"),
    path("r/<str:code>", views.follow_code, name="room-by-code"),
    path("r/<str:code>/", views.follow_code, name="room-by-code-with-slash"),
    path("rooms/<uuid:game_id>/", views.show_room, name="room-detail"),
    path("rooms/<uuid:game_id>/qr-code/", views.show_qr_code, name="room-qr-code"),
    path("rooms/<uuid:game_id>/rematch/", views.start_rematch, name="room-rematch"),
    path("rooms/<uuid:game_id>/state/", page_api.RoomStateView.as_view(), name="room-state"),
    path("rooms/<uuid:game_id>/commands/", page_api.RoomCommandView.as_view(), name="room-commands"),
]
