"""URL routes of the model usage pages."""

from django.urls import path

from werewolf.llm import views

urlpatterns = [
    path("leagues/<slug:slug>/models/", views.show_league_usage, name="league-models"),
    path("werewolf/<uuid:game_id>/models/", views.show_game_usage, name="werewolf-models"),
]
