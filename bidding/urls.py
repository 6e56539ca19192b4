"""URL patterns for the pages and the REST API."""

from django.urls import path

from bidding import api, pages

MATCH_PATH = "bidding/games/<uuid:game_id>/"

urlpatterns = [
    path("bidding/", pages.show_home, name="bidding-home"),
    path("leagues/<slug:slug>/bidding/new/", pages.show_match_form, name="bidding-new"),
    path("bidding/<uuid:game_id>/", pages.show_match, name="bidding-match"),
    path("bidding/<uuid:game_id>/review/", pages.show_review, name="bidding-review"),
]

api_urlpatterns = [
    path("bidding/games/", api.MatchListView.as_view(), name="api-bidding-games"),
    path(MATCH_PATH, api.MatchDetailView.as_view(), name="api-bidding-game"),
    path(MATCH_PATH + "join/", api.JoinView.as_view(), name="api-bidding-join"),
    path(MATCH_PATH + "cancel/", api.CancelView.as_view(), name="api-bidding-cancel"),
    path(MATCH_PATH + "abort/", api.AbortView.as_view(), name="api-bidding-abort"),
    path(MATCH_PATH + "rematch/", api.RematchView.as_view(), name="api-bidding-rematch"),
    path(MATCH_PATH + "actions/", api.ActionsView.as_view(), name="api-bidding-actions"),
    path(MATCH_PATH + "transcript/", api.TranscriptView.as_view(), name="api-bidding-transcript"),
    path(MATCH_PATH + "result/", api.ResultView.as_view(), name="api-bidding-result"),
    path(MATCH_PATH + "review/", api.ReviewView.as_view(), name="api-bidding-review"),
]
