"""URL routes of the knowledge pages."""

from django.urls import path

from werewolf.knowledge import views

urlpatterns = [path("leagues/<slug:slug>/evolution/", views.show_evolution, name="league-evolution")]
