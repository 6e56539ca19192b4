"""URL patterns of the account pages."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from league.accounts.views import registration, settings

urlpatterns = [
    path("accounts/sign-up/", registration.SignUpView.as_view(), name="sign-up"),
    path("accounts/welcome/<slug:secret>/", registration.SignUpByLinkView.as_view(), name="sign-up-by-link"),
    path("accounts/sign-in/", registration.SignInView.as_view(), name="sign-in"),
    path("accounts/sign-out/", LogoutView.as_view(), name="sign-out"),
    path("accounts/reset/<slug:secret>/", registration.PasswordResetView.as_view(), name="password-reset"),
    path("accounts/language/", registration.switch_language, name="account-language"),
    path("accounts/me/", settings.show_account, name="account-settings"),
    path("accounts/me/password/", settings.PasswordChangeView.as_view(), name="password-change"),
    path("accounts/me/delete/", settings.AccountDeleteView.as_view(), name="account-delete"),
    path("accounts/agents/new/", settings.AgentCreateView.as_view(), name="agent-create"),
    path("accounts/agents/<int:pk>/delete/", settings.AgentDeleteView.as_view(), name="agent-delete"),
    path("accounts/<int:pk>/tokens/new/", settings.TokenCreateView.as_view(), name="token-create"),
    path("accounts/tokens/<int:pk>/revoke/", settings.TokenRevokeView.as_view(), name="token-revoke"),
]
