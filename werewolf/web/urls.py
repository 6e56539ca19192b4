"""URL patterns for Werewolf's pages and REST endpoints."""

from django.urls import path

from werewolf.web import api, learning_pages, open_questions, pages, room_pages, shared_screen

GAME_PATH = "werewolf/games/<uuid:game_id>/"

urlpatterns = [
    *pages.urlpatterns,
    *learning_pages.urlpatterns,
    *room_pages.urlpatterns,
    *shared_screen.urlpatterns,
    *open_questions.urlpatterns,
]
api_urlpatterns = [
    path("werewolf/games/", api.GameListView.as_view(), name="api-werewolf-games"),
    path(GAME_PATH, api.GameDetailView.as_view(), name="api-werewolf-game"),
    path(GAME_PATH + "actions/", api.ActionView.as_view(), name="api-werewolf-actions"),
    path(GAME_PATH + "seats/", api.SeatListView.as_view(), name="api-werewolf-seats"),
    path(GAME_PATH + "join/", api.JoinView.as_view(), name="api-werewolf-join"),
    path(GAME_PATH + "start/", api.StartView.as_view(), name="api-werewolf-start"),
    path(GAME_PATH + "leave/", api.LeaveView.as_view(), name="api-werewolf-leave"),
    path(GAME_PATH + "rematch/", api.RematchView.as_view(), name="api-werewolf-rematch"),
    path(GAME_PATH + "pause/", api.PauseView.as_view(), name="api-werewolf-pause"),
    path(GAME_PATH + "resume/", api.ResumeView.as_view(), name="api-werewolf-resume"),
    path(GAME_PATH + "skip/", api.SkipView.as_view(), name="api-werewolf-skip"),
    path(GAME_PATH + "abort/", api.AbortView.as_view(), name="api-werewolf-abort"),
    path(GAME_PATH + "rules/", api.TableRulesView.as_view(), name="api-werewolf-table-rules"),
    path("werewolf/rules/", api.PresetRulesView.as_view(), name="api-werewolf-rules"),
    path("werewolf/claims/", api.ClaimsView.as_view(), name="api-werewolf-claims"),
]
