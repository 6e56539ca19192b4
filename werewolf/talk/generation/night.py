"""Renders a wolf's night talk."""

from collections.abc import Iterator

from werewolf.rules import Board
from werewolf.talk.generation.phrasebook import Phrasebook
from werewolf.talk.intent import NightPlan, Objection


class NightTalk:
    def __init__(self, seat: int, board: Board, phrasebook: Phrasebook) -> None:
        self._seat, self._board, self._phrasebook = seat, board, phrasebook
        self._previous_target: int | None = None

    def render_plan(self, plan: NightPlan, agreeing_with: int, objection: Objection | None) -> Iterator[str]:
        is_repeated, self._previous_target = plan.target == self._previous_target, plan.target
        if objection:
            yield self._phrasebook.render(f"object_{objection.ground}", objection.packmate)
        elif agreeing_with and (not is_repeated or plan != NightPlan(plan.target, plan.target_role)):
            yield self._phrasebook.render("night_agree", agreeing_with)
        yield from self._render_target(plan, is_settled=not objection and bool(is_repeated or agreeing_with))
        yield from self._render_story(plan)

    def _render_target(self, plan: NightPlan, *, is_settled: bool) -> Iterator[str]:
        render = self._phrasebook.render
        if plan.target == 0:
            yield render("night_no_kill")
        elif plan.target == self._seat:
            yield render("night_kill_me_witch" if "witch" in self._board.roles else "night_kill_me")
        elif plan.target:
            if not is_settled and (role := self._phrasebook.words["roles"].get(plan.target_role)):
                yield render("night_taken_for", plan.target, role=role)
            yield render("night_kill_again" if is_settled else "night_kill", plan.target)

    def _render_story(self, plan: NightPlan) -> Iterator[str]:
        render = self._phrasebook.render
        if plan.claimant == 0:
            yield render("night_nobody_claims")
        elif plan.claimant:
            yield render("night_i_claim" if plan.claimant == self._seat else "night_you_claim", plan.claimant)
        if plan.story_target:
            yield render("night_story_wolf" if plan.story_wolf else "night_story_good", plan.story_target)
        if plan.sheriff:
            yield render("night_sheriff_me" if plan.sheriff == self._seat else "night_sheriff", plan.sheriff)
        if plan.sell_out:
            yield render("night_sell_me" if plan.sell_out == self._seat else "night_sell", plan.sell_out)
        if plan.push:
            yield render("night_push", plan.push)
