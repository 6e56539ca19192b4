"""URL patterns for a player's control over the memory of their habits."""

from django.urls import path

from werewolf.regulars import views

urlpatterns = [
    path("accounts/me/habits/reset/", views.ResetHabitsView.as_view(), name="habits-reset"),
    path("accounts/me/habits/off/", views.OptOutView.as_view(), name="habits-off"),
    path("accounts/me/habits/on/", views.OptInView.as_view(), name="habits-on"),
]
