"""URL patterns for serving pictures and uploading avatars."""

from django.urls import path

from media import views

urlpatterns = [
    path("pictures/<slug:kind>/<slug:key>/<slug:size>/", views.serve_picture, name="picture"),
    path("avatar/", views.edit_avatar, name="avatar-upload"),
]
