"""URL patterns for creating, joining and managing a league."""

from django.urls import path

from league.leagues.views import joining, members

urlpatterns = [
    path("found-a-league/", joining.LeagueCreateView.as_view(), name="league-create"),
    path("invitations/<slug:code>/", joining.accept_invitation, name="league-invitation"),
    path("leagues/<slug:slug>/join/", joining.join_league, name="league-join"),
    path("leagues/<slug:slug>/leave/", joining.LeagueLeaveView.as_view(), name="league-leave"),
    path("leagues/<slug:slug>/members/", members.list_members, name="league-members"),
    path("leagues/<slug:slug>/members/<int:pk>/", members.update_member, name="league-member-change"),
    path(
        "leagues/<slug:slug>/members/<int:pk>/remove/", members.MemberRemoveView.as_view(), name="league-member-remove"
    ),
    path(
        "leagues/<slug:slug>/members/<int:pk>/owner/", members.OwnershipTransferView.as_view(), name="league-transfer"
    ),
    path("leagues/<slug:slug>/bans/new/", members.BanCreateView.as_view(), name="league-ban"),
    path("leagues/<slug:slug>/bans/<int:pk>/lift/", members.lift_ban, name="league-ban-lift"),
    path(
        "leagues/<slug:slug>/invitation/renew/", members.InvitationRenewView.as_view(), name="league-invitation-renew"
    ),
]
