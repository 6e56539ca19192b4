"""URL patterns of leaderboards, seasons, results and player profiles."""

from django.urls import path

from league.ratings import api
from league.ratings.entries import api as entries_api
from league.ratings.entries import views as entries
from league.ratings.points import api as points_api
from league.ratings.points import views as points
from league.ratings.views import profile, result_detail, results, seasons, standings

urlpatterns = [
    path("accounts/me/games/", profile.list_own_games, name="account-games"),
    path("players/<int:pk>/", profile.show_profile, name="player-detail"),
    path("leagues/<slug:slug>/standings/", standings.show_standings, name="league-standings"),
    path("leagues/<slug:slug>/standings.csv", standings.export_standings_csv, name="league-standings-csv"),
    path("leagues/<slug:slug>/seasons/", seasons.list_seasons, name="league-seasons"),
    path("leagues/<slug:slug>/seasons/new/", seasons.SeasonCreateView.as_view(), name="season-create"),
    path("leagues/<slug:slug>/seasons/<int:pk>/close/", seasons.SeasonCloseView.as_view(), name="season-close"),
    path("leagues/<slug:slug>/results/", results.list_results, name="league-results"),
    path("leagues/<slug:slug>/results/<uuid:game_id>/void/", results.ResultVoidView.as_view(), name="result-void"),
    path("leagues/<slug:slug>/results/new/", entries.EntryCreateView.as_view(), name="result-enter"),
    path("leagues/<slug:slug>/results/import/", entries.ResultsImportView.as_view(), name="results-import"),
    path(
        "leagues/<slug:slug>/results/<uuid:game_id>/correct/", entries.EntryCorrectView.as_view(), name="result-correct"
    ),
    path("results/template.csv", entries.download_template, name="results-template"),
    path("results/<uuid:game_id>/", result_detail.show_result, name="result-detail"),
    path("leagues/<slug:slug>/points/", points.show_points, name="league-points"),
    path("leagues/<slug:slug>/seasons/<int:pk>/points/", points.SeasonPointsView.as_view(), name="season-points"),
    path("leagues/<slug:slug>/seasons/<int:pk>/penalty/", points.PenaltyCreateView.as_view(), name="penalty-create"),
    path(
        "leagues/<slug:slug>/penalties/<int:pk>/withdraw/",
        points.PenaltyWithdrawView.as_view(),
        name="penalty-withdraw",
    ),
]

api_urlpatterns = [
    path("leagues/<slug:slug>/standings/", api.StandingsView.as_view(), name="api-league-standings"),
    path("leagues/<slug:slug>/points/", points_api.PointsView.as_view(), name="api-league-points"),
    path("leagues/<slug:slug>/results/", entries_api.ResultListView.as_view(), name="api-league-results"),
    path(
        "leagues/<slug:slug>/results/<uuid:game_id>/correct/",
        entries_api.CorrectionView.as_view(),
        name="api-result-correct",
    ),
    path("results/<uuid:game_id>/best-players/", points_api.BestPlayersView.as_view(), name="api-best-players"),
]
