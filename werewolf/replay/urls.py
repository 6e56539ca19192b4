"""URL patterns for the replay and review pages and the review endpoint."""

from django.urls import path

from werewolf.replay import api, views

urlpatterns = [
    path("werewolf/<uuid:game_id>/replay/", views.show_replay, name="werewolf-replay"),
    path("werewolf/<uuid:game_id>/review/", views.show_review, name="werewolf-review"),
]
api_urlpatterns = [
    path("werewolf/games/<uuid:game_id>/review/", api.ReviewReportView.as_view(), name="api-werewolf-review")
]
