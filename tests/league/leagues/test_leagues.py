import pytest
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from websockets.exceptions import ConnectionClosed

from league.accounts.services import create_agent, create_token, get_or_create_ai_player
from league.errors import Conflict, Forbidden, ServiceError
from league.leagues import services
from league.leagues import urls as league_urls
from league.leagues.models import League
from league.leagues.selectors import can_moderate_league, can_play_in_league, get_role, list_visible_leagues
from league.ratings import urls as rating_urls
from league.ratings.services import create_season
from league.site import urls as site_urls
from league.tables.game_types import GAME_TYPES
from league.tables.models import Game
from tests.forms import get_form
from tests.league.factories import create_solo_result, get_text
from tests.tables import open_table


def create_game(league, status, *players):
    game = Game.objects.create(kind="werewolf", league=league, status=status, phase="night-witch")
    for number, player in enumerate(players, 1):
        game.seats.create(number=number, player=player)
    return game


def test_league_creation_generates_unique_slug(ann, create_client):
    def post_league(name, **extra_fields):
        return create_client(ann).post(reverse("league-create"), {"name": name, "language": "zh", **extra_fields}).url

    assert post_league("Night Owls") == "/leagues/night-owls/"
    assert post_league("Night Owls").startswith("/leagues/night-owls-")
    assert post_league("Secret", is_private="on").startswith("/leagues/secret-")
    assert "月下社" in get_text(create_client(ann).get(post_league("月下社")))
    assert ann.memberships.filter(role="owner").count() == 4


def test_view_play_and_moderate_permissions_by_role(open_league, private_league, ann, bo, superuser, create_person):
    def get_permissions(visitor):
        can_view = private_league in list_visible_leagues(visitor)
        return (
            can_play_in_league(visitor, open_league),
            can_view,
            can_play_in_league(visitor, private_league),
            can_moderate_league(visitor, private_league),
        )

    assert get_permissions(AnonymousUser()) == (False, False, False, False)
    assert get_permissions(create_person("Eve")) == (True, False, False, False)
    assert get_permissions(bo) == get_permissions(create_agent(ann, "Robo")) == (True, True, True, False)
    assert get_permissions(ann) == (True, True, True, True)
    assert get_permissions(superuser) == (True, True, False, True)


def test_private_league_responds_like_missing_league_to_non_members(
    client, private_league, bo, ai_player, create_person, create_client
):
    game, season = (
        create_solo_result(private_league, bo, ai_player),
        create_season(private_league, private_league.memberships.get(role="owner").account, "One"),
    )
    eve = create_person("Eve")
    headers = {"Authorization": f"Bearer {create_token(eve)}"}
    url_values = {"pk": season.pk, "kind": "werewolf", "game_id": game.pk}
    routes = [*league_urls.urlpatterns, *site_urls.urlpatterns, *rating_urls.urlpatterns, *rating_urls.api_urlpatterns]
    routes = [route for route in routes if "slug" in route.pattern.converters]
    assert len(routes) >= 19
    for route in routes:
        url_kwargs = {name: url_values[name] for name in route.pattern.converters if name != "slug"}
        hidden_url, missing_url = (
            reverse(route.name, kwargs={**url_kwargs, "slug": slug}) for slug in (private_league.slug, "nowhere")
        )
        for send_request in (
            client.get,
            client.post,
            (non_member_client := create_client(eve)).get,
            non_member_client.post,
        ):
            response = send_request(hidden_url, headers=headers)
            assert response.status_code == send_request(missing_url, headers=headers).status_code != 200, route.name
            assert "Hollow" not in get_text(response)


def test_profiles_and_lists_hide_private_league_from_non_members(client, private_league, ann, bo, create_client):
    league_ai = get_or_create_ai_player("hollow", "AI of Hidden Hollow")
    game = create_solo_result(private_league, bo, league_ai)
    for path in (bo.player.get_absolute_url(), f"/players/{bo.player.pk}/?ladder={game.rating.ladder_id}", "/leagues/"):
        assert "Hollow" in get_text(create_client(ann).get(path))
        page = get_text(client.get(path))
        assert not any(private_text in page for private_text in ("Hollow", str(game.pk), "Villager", "±"))
    assert client.get(league_ai.get_absolute_url()).status_code == 404
    assert create_client(ann).get(league_ai.get_absolute_url()).status_code == 200


def test_invitation_is_valid_until_renewed(client, private_league, ann, bo, create_person, create_client):
    link, eve = reverse("league-invitation", args=[private_league.invitation]), create_person("Eve")
    assert f"sign-up/?next={link}" in get_text(client.get(link))
    assert create_client(eve).get(link).status_code == 200
    assert get_role(eve, private_league) is None
    assert create_client(eve).post(link).url == private_league.get_absolute_url()
    assert get_role(eve, private_league) == "member"

    for route in ("league-detail", "league-members"):
        assert link in get_text(create_client(ann).get(reverse(route, args=[private_league.slug])))
        assert link not in get_text(create_client(bo).get(reverse(route, args=[private_league.slug])))
    renew_url = reverse("league-invitation-renew", args=[private_league.slug])
    assert create_client(bo).post(renew_url).status_code == 403
    create_client(ann).post(renew_url)
    assert create_client(create_person("Late")).post(link).status_code == 404


def test_ban_blocks_member_and_agents_until_lifted(private_league, ann, bo, create_client, capture_revocations):
    agent, owner_client = create_agent(bo, "Robo"), create_client(ann)
    ban_url = reverse("league-ban", args=[private_league.slug])
    assert capture_revocations(lambda: owner_client.post(ban_url, {"name": "小波", "reason": "rude"})) == {
        (bo.pk, None),
        (agent.pk, None),
    }
    assert not can_play_in_league(bo, private_league)
    assert not can_play_in_league(agent, private_league)
    link = reverse("league-invitation", args=[private_league.invitation])
    assert create_client(bo).post(link).status_code == 403
    owner_client.post(reverse("league-ban-lift", args=[private_league.slug, bo.bans.get().pk]))
    create_client(bo).post(link)
    assert can_play_in_league(agent, private_league)


def test_public_league_ban_applies_to_agents_created_later(open_league, ann, superuser, create_client):
    services.create_ban(open_league, ann, superuser)
    assert not can_play_in_league(create_agent(ann, "Robo"), open_league)
    assert "You are banned" in get_text(create_client(ann).get(open_league.get_absolute_url()))


def test_role_changes_require_higher_rank(
    private_league, ann, bo, superuser, create_person, create_client, capture_revocations
):
    cy = create_person("Cy")
    services.join_league(private_league, cy, private_league.invitation)

    def post_role(actor, member, role):
        route = {"none": "league-member-remove", "owner": "league-transfer"}.get(role, "league-member-change")
        url = reverse(route, args=[private_league.slug, member.memberships.get().pk])
        return create_client(actor).post(url, {"role": role}).status_code

    assert [post_role(bo, cy, "none"), post_role(bo, bo, "owner"), post_role(ann, bo, "king")] == [403, 403, 400]
    assert post_role(ann, bo, "moderator") == 302
    assert post_role(bo, cy, "moderator") == 403
    assert post_role(bo, ann, "none") == post_role(superuser, ann, "none") == 200  # The form shows the refusal.
    assert get_role(ann, private_league) == "owner"
    with pytest.raises(Forbidden):
        services.create_ban(private_league, ann, bo)
    assert capture_revocations(lambda: post_role(bo, cy, "none")) == {(cy.pk, None)}
    assert post_role(ann, bo, "owner") == 302
    assert [get_role(account, private_league) for account in (ann, bo, cy)] == ["moderator", "owner", None]


def test_owner_and_seated_member_cannot_leave(private_league, ann, bo, create_client):
    game = create_game(private_league, "running", bo.player)
    for account in (ann, bo):
        with pytest.raises(Conflict):
            services.leave_league(private_league, account)
    game.delete()
    create_client(bo).post(reverse("league-leave", args=[private_league.slug]))
    assert create_client(bo).get(private_league.get_absolute_url()).status_code == 404


def test_making_league_private_revokes_its_sockets(ann, create_client, capture_revocations):
    league = services.create_owned_league(ann, "Owls", is_private=False)
    form_data = {"name": "Night Owls", "language": "zh", "is_private": "on"}
    assert capture_revocations(lambda: create_client(ann).post("/leagues/owls/settings/", form_data)) == {
        (None, league.pk)
    }
    assert League.objects.filter(slug="owls", name="Night Owls", language="zh", is_private=True).exists()


def test_open_league_cannot_be_made_private(open_league, superuser):
    with pytest.raises(ServiceError, match="cannot be made private"):
        services.update_league(open_league, superuser, is_private=True)


def test_only_owner_can_save_game_settings(private_league, ann, bo, create_client):
    for game_key in GAME_TYPES:
        url = reverse("league-game-settings", args=[private_league.slug, game_key])
        form = create_client(ann).get(url).context["form"]
        form_data = {field.name: field.value() for field in form if field.value() is not None}
        for name, field in form.fields.items():
            if name not in form_data and hasattr(field, "choices"):
                form_data[name] = next(iter(field.choices))[0]
        assert create_client(bo).post(url, form_data).status_code == 403
        assert create_client(ann).post(url, form_data).status_code == 302
    private_league.refresh_from_db()
    assert set(private_league.game_settings) == set(GAME_TYPES)


def test_lobby_lists_games_without_phase(open_league, private_league, ann, bo, create_client):
    own_game = create_game(private_league, "running", ann.player)
    waiting, running = (
        create_game(open_league, "waiting", bo.player, None, None),
        create_game(open_league, "running", bo.player),
    )
    create_game(private_league, "running", bo.player)
    create_game(open_league, "aborted", ann.player)
    for route in ("league-detail", "league-tables"):
        page = create_client(ann).get(reverse(route, args=["open"]))
        listed_games = [
            [listing.game for listing in page.context[context_key]]
            for context_key in ("own_games", "waiting", "running")
        ]
        assert listed_games == [[own_game], [waiting], [running]]
        assert "2 seats free" in get_text(page)
        assert "night-witch" not in get_text(page)


def test_html_in_names_is_escaped(create_person, ai_player, create_client):
    eve = create_person("<b>Eve</b>")
    league = services.create_owned_league(eve, "<b>Club</b>", is_private=False, description="<b>Hello</b>")
    create_season(league, eve, "<b>Spring</b>")
    create_solo_result(league, eve, ai_player)
    pages = [f"/leagues/{league.slug}/{tab}" for tab in ("", "members/", "standings/", "seasons/", "results/")]
    for path in (
        *pages,
        "/leagues/",
        "/accounts/me/",
        eve.player.get_absolute_url(),
        f"/accounts/{eve.pk}/tokens/new/",
    ):
        page = get_text(create_client(eve).get(path))
        assert ("&lt;b&gt;" in page, "<b>" in page) == (True, False), path


def test_out_of_range_id_returns_404(superuser, create_client):
    client, huge_id = create_client(superuser), 10**30
    for route in ("league-member-change", "league-ban-lift", "season-close"):
        assert client.post(reverse(route, args=["open", huge_id])).status_code == 404, route
    for route in ("token-create", "token-revoke", "agent-delete"):
        assert client.post(reverse(route, args=[huge_id])).status_code == 404, route
    assert client.get(reverse("player-detail", args=[huge_id])).status_code == 404


def test_ban_closes_open_socket(site, private_league, ann, bo):
    game = open_table(ann, league=private_league.slug, open_seats=1)
    with site.socket(f"/ws/werewolf/{game.pk}/", create_token(bo)) as socket:
        assert str(game.pk) in socket.recv(30)
        services.create_ban(private_league, bo, ann)
        with pytest.raises(ConnectionClosed):
            for _ in range(5):
                socket.recv(30)


def test_invitation_reveals_nothing_to_banned_account(private_league, ann, bo, create_client):
    services.create_ban(private_league, bo, ann)
    client, url = create_client(bo), reverse("league-invitation", args=[private_league.invitation])
    for response in (client.get(url), client.post(url)):
        assert (response.status_code, "Hidden Hollow" in response.text, "Join" in response.text) == (403, False, False)


def test_ban_form_replaces_private_invitation_by_default(client, private_league, ann, bo, create_client):
    owner_client, old_url = create_client(ann), reverse("league-invitation", args=[private_league.invitation])
    form = get_form(owner_client, reverse("league-ban", args=[private_league.slug]), "renew_invitation")
    form.submit(owner_client, name=bo.username)
    assert (private_league.bans.get().account, client.get(old_url).status_code) == (bo, 404)
