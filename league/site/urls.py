"""URL patterns of the pages that combine data from several apps, and of the assets that all pages load."""

from django.urls import path

from league.site.views import account_export, assets, home, league_removal, league_settings, lobby

urlpatterns = [
    path("", home.show_home, name="home"),
    path("bundles/<path:entry_path>", assets.serve_bundle, name="bundle"),
    path("jsi18n/", assets.serve_script_catalog, name="javascript-catalog"),
    path("accounts/me/export/", account_export.export_account, name="account-export"),
    path("leagues/", lobby.list_leagues, name="league-list"),
    path("leagues/<slug:slug>/", lobby.show_lobby, name="league-detail"),
    path("leagues/<slug:slug>/tables/", lobby.show_game_lists, name="league-tables"),
    path("leagues/<slug:slug>/archive/", league_removal.LeagueArchiveView.as_view(), name="league-archive"),
    path("leagues/<slug:slug>/restore/", league_removal.LeagueRestoreView.as_view(), name="league-restore"),
    path("leagues/<slug:slug>/delete/", league_removal.LeagueDeleteView.as_view(), name="league-delete"),
    path("leagues/<slug:slug>/settings/", league_settings.LeagueSettingsView.as_view(), name="league-settings"),
    path(
        "leagues/<slug:slug>/settings/<slug:kind>/",
        league_settings.GameSettingsView.as_view(),
        name="league-game-settings",
    ),
]
