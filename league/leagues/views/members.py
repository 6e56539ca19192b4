"""Views for managing a league's members, bans and invitation link."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from league.accounts.authentication import get_request_account
from league.accounts.models import Account
from league.idempotency.services import run_once
from league.leagues import services
from league.leagues.forms import BanForm
from league.leagues.models import Membership
from league.leagues.selectors import Rank, get_rank, get_role, get_visible_league
from league.leagues.views.base import LeagueConfirmationView

MEMBERS_PER_PAGE = 40


@require_safe
def list_members(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    rank = get_rank(request.user, league)
    # Descending alphabetical order of `role` is also descending rank: owner, moderator, member.
    memberships = league.memberships.select_related("account__player").order_by("-role", "pk")
    context = {
        "league": league,
        "page": Paginator(memberships, MEMBERS_PER_PAGE).get_page(request.GET.get("page")),
        "role": get_role(request.user, league),
        "can_moderate": rank >= Rank.MODERATOR,
        "can_assign_roles": rank >= Rank.OWNER,
        "bans": league.bans.select_related("account__player").order_by("-pk") if rank >= Rank.MODERATOR else [],
    }
    return render(request, "leagues/members.html", context)


@login_required
def update_member(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Set the role to `moderator` or `member`. A GET, which follows a sign-in, only leads back to the list."""
    league = get_visible_league(request.user, slug)
    if request.method == "POST":
        account, role = get_object_or_404(league.memberships, pk=pk).account, request.POST.get("role", "")
        if role == Membership.Role.OWNER:
            return redirect("league-transfer", slug, pk)
        if role == "none":
            return redirect("league-member-remove", slug, pk)
        services.set_membership_role(league, account, role, get_request_account(request))
    return redirect("league-members", slug)


@login_required
def lift_ban(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    if request.method == "POST":
        services.lift_ban(get_object_or_404(league.bans, pk=pk), get_request_account(request))
    return redirect("league-members", slug)


class MemberConfirmationView(LeagueConfirmationView):
    @cached_property
    def member(self) -> Account:
        return get_object_or_404(self.league.memberships, pk=self.kwargs["pk"]).account

    def get_description(self) -> str:
        return self.description % {"name": self.member}


class OwnershipTransferView(MemberConfirmationView):
    minimum_rank = Rank.OWNER
    title = submit_label = _("Make owner")
    description = _(
        "%(name)s will own this league, and its present owner becomes a moderator. "
        "That owner cannot undo this: only %(name)s or an operator can hand it back."
    )

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.set_membership_role(self.league, self.member, Membership.Role.OWNER, self.account)
        return redirect(self.get_cancel_url())


class MemberRemoveView(MemberConfirmationView):
    title = submit_label = _("Remove from the league")
    description = _(
        "%(name)s loses their role and, in a private league, their seats in unfinished games. "
        "Their results stay, and they can join again."
    )

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.remove_member(self.league, self.member, self.account)
        return redirect(self.get_cancel_url())


class InvitationRenewView(LeagueConfirmationView):
    title = submit_label = _("Replace the invitation link")
    description = _("Every copy of the present link stops working. Members stay.")

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        run_once(self.idempotency_key, lambda: services.renew_invitation(self.league, self.account))
        messages.success(self.request, _("The old invitation link no longer works."))
        return redirect(self.get_cancel_url())


class BanCreateView(LeagueConfirmationView):
    form_class = BanForm
    title = submit_label = _("Ban a player")
    description = _("They and their agents can no longer join this league or play in it.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "league": self.league}

    def get_initial(self) -> dict[str, Any]:
        return {"name": self.request.GET.get("name", "")}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.create_ban(self.league, data["name"], self.account, data["reason"])
        if data.get("renew_invitation"):
            run_once(self.idempotency_key, lambda: services.renew_invitation(self.league, self.account))
            messages.success(self.request, _("The old invitation link no longer works."))
        return redirect("league-members", self.league.slug)
