"""Selects and orders the sentences of a speech. A `Speaker` never receives its role, so wording cannot leak it."""

from collections.abc import Iterator

from werewolf.rules import load_board
from werewolf.talk.generation.argument import Argument
from werewolf.talk.generation.dialogue import Dialogue
from werewolf.talk.generation.night import NightTalk
from werewolf.talk.generation.phrasebook import Phrasebook
from werewolf.talk.generation.templates import load_file
from werewolf.talk.intent import BoardLike, Claim, Intent, NightPlan, Objection, Occasion, Reason, Why

# The probability of each optional sentence (an opening, a closing), by personality.
_FILLER_PROBABILITY = {"joking": 0.7, "emotional": 0.7, "evasive": 0.6, "novice": 0.7, "poetic": 0.6}
_DEFAULT_FILLER_PROBABILITY = 0.45
_MAX_SENTENCES_WITH_FILLER = 5


class Speaker:
    """Generates one seat's text for one game."""

    def __init__(
        self, seat: int, language: str, personality: str, seed: int, *, board: BoardLike = "standard-9"
    ) -> None:
        self.seat = seat
        self._board = load_board(board)
        self._filler_probability = _FILLER_PROBABILITY.get(personality, _DEFAULT_FILLER_PROBABILITY)
        self._phrasebook = Phrasebook(language, personality, f"{seed}:{seat}")
        self._night_talk = NightTalk(seat, self._board, self._phrasebook)
        self._previous_claims: list[Claim] = []
        self._previous_opinions: dict[int, str] = {}
        self._cited_reasons: set[Reason] = set()
        self._recorded_speech_count = 0

    def say(self, intent: Intent) -> str:
        """A speech for which `read_claims` returns `intent.claims` and `read_questions` returns `intent.questions`."""
        new_speeches = intent.heard[self._recorded_speech_count :]
        self._phrasebook.record_speeches([speech["text"] for speech in new_speeches if speech["seat"] != self.seat])
        self._recorded_speech_count = len(intent.heard)
        argument = Argument(
            self.seat, intent, self._phrasebook, self._phrasebook.rng, self._previous_opinions, self._cited_reasons
        )
        dialogue = Dialogue(self.seat, intent, self._phrasebook)
        reports = list(self._render_reports(intent, dialogue))
        body = [
            *reports,
            *dialogue.render_replies_on_record(),
            *argument.render_reversals(),
            *argument.render_rebuttal(),
            *argument.render_acknowledgement(),
            *argument.render_opinions(dialogue),
            *dialogue.render_remaining_replies(),
            *dialogue.render_questions(),
            *self._render_badge_plan(intent),
            *dialogue.render_vote_reply(),
            *argument.render_vote(),
        ]
        allows_filler = len(body) <= _MAX_SENTENCES_WITH_FILLER
        has_opening = allows_filler and (not reports or self._phrasebook.rng.random() < 0.3)
        opening = list(self._render_opening(intent)) if has_opening else []
        self._previous_claims += intent.claims
        self._previous_opinions |= {c["target"]: c["kind"] for c in intent.claims if c["kind"] in ("suspect", "trust")}
        return self._phrasebook.finish_utterance([*opening, *body, *self._render_closing(intent, allows_filler)])

    def whisper(self, plan: NightPlan, agreeing_with: int = 0, *, objection: Objection | None = None) -> str:
        """Night talk for which `read_night_plan` returns `plan`.

        It first assents to the packmate `agreeing_with`, or gives the `objection` to a packmate's proposal.
        """
        return self._phrasebook.finish_utterance(self._night_talk.render_plan(plan, agreeing_with, objection))

    def _render_opening(self, intent: Intent) -> Iterator[str]:
        render = self._phrasebook.render
        if intent.occasion != Occasion.DAY:
            yield render(f"open_{intent.occasion}")
        elif intent.dawn is not None and intent.spoken_before == 0 and self._should_add_filler(0.3):
            yield from self._render_dawn(intent)
        elif self._should_add_filler():
            if intent.spoken_before == 0:
                yield render("open_first")
            elif intent.yet_to_speak == 0:
                yield render("open_last")
            elif intent.claims:
                yield render("open")

    def _render_dawn(self, intent: Intent) -> Iterator[str]:
        claimed_roles = {claim.get("role") for claim in (*self._previous_claims, *intent.claims)}
        if claimed_roles & {"witch", "guard"}:
            return  # These templates guess at night actions that the claimed role would know.
        if intent.dawn:
            yield self._phrasebook.render("dawn_two" if len(intent.dawn) == 2 else "dawn_one", seats=intent.dawn)
        elif "guard" in self._board.roles:
            yield self._phrasebook.render("dawn_peaceful_guard")
        else:
            yield self._phrasebook.render("dawn_peaceful_witch" if "witch" in self._board.roles else "dawn_peaceful")

    def _render_reports(self, intent: Intent, dialogue: Dialogue) -> Iterator[str]:
        """The role claim and the night's results."""
        if intent.get_claims("role"):
            is_asked = dialogue.is_pending("role")
            yield from dialogue.introduce_reply("role")
            yield from self._render_role(intent, is_asked=is_asked)
        if intent.get_claims("check"):
            is_asked = dialogue.is_pending("check")
            yield from dialogue.introduce_reply("check")
            yield from self._render_checks(intent, explain=is_asked)
        yield from self._render_night_actions(intent)

    def _render_role(self, intent: Intent, *, is_asked: bool) -> Iterator[str]:
        for claim in intent.get_claims("role"):
            role = claim["role"]
            has_rival = any(reason.why == Why.RIVAL_CLAIM and reason.other == self.seat for reason in intent.reasons)
            if role == "seer" and not intent.get_claims("check"):
                key = "role_seer_without_check"  # An opinion directly after "I'm the seer" would parse as a check.
            elif claim in self._previous_claims:
                key = "role_again"
            elif role != "villager" and (has_rival or (role == "seer" and set(intent.seers) - {self.seat})):
                key = "role_contested"
            else:
                key = f"role_{role}" if f"role_{role}" in self._phrasebook and not is_asked else "role_reply"
            yield self._phrasebook.render(key, role=self._phrasebook.get_role_name(role))

    def _render_checks(self, intent: Intent, *, explain: bool) -> Iterator[str]:
        checks = intent.get_claims("check")
        for check in checks:
            key, target = "check_wolf" if check["wolf"] else "check_good", check["target"]
            if check in self._previous_claims:
                yield self._phrasebook.render(f"{key}_again", target)
            elif check is not checks[-1]:
                yield self._phrasebook.render(f"{key}_earlier", target)
            else:
                yield self._phrasebook.render(key, target)
                if intent.day > 1 and explain:
                    yield self._phrasebook.render("why_checked_later")
                elif intent.day == 1 and (explain or self._should_add_filler()):
                    is_adjacent = abs(target - self.seat) in (1, len(self._board.seats) - 1)
                    yield self._phrasebook.render("why_checked_beside" if is_adjacent else "why_checked")

    def _render_night_actions(self, intent: Intent) -> Iterator[str]:
        """The `saved`, `poisoned` and `protected` claims."""
        claims = [claim for claim in intent.claims if claim["kind"] in ("saved", "poisoned", "protected")]
        for claim in claims:
            key = claim["kind"] + ("_myself" if claim["target"] == self.seat else "")
            if claim["kind"] == "protected" and (claim is not claims[-1] or claim in self._previous_claims):
                key += "_earlier"
            yield self._phrasebook.render(key, claim["target"])

    def _render_badge_plan(self, intent: Intent) -> Iterator[str]:
        if intent.badge_plan and intent.occasion != Occasion.LAST_WORDS:
            key = ("plan_badge" if intent.badge_at_stake else "plan") + ("_two" if len(intent.badge_plan) > 1 else "")
            yield self._phrasebook.render(key, *intent.badge_plan[:2])

    def _render_closing(self, intent: Intent, allows_filler: bool) -> Iterator[str]:
        render = self._phrasebook.render
        is_empty = not (
            intent.claims or intent.replies or intent.questions or intent.reversals or intent.acknowledgement
        )
        if is_empty and intent.occasion in (Occasion.DAY, Occasion.CAMPAIGN):
            is_contested = len(set(intent.seers) - set(intent.dead)) > 1
            yield render("nothing_contested" if is_contested else "nothing" if intent.yet_to_speak else "nothing_last")
        elif intent.occasion == Occasion.CAMPAIGN:
            is_seer = {"kind": "role", "role": "seer"} in intent.claims
            trusts_seer = any(claim["target"] in intent.seers for claim in intent.get_claims("trust"))
            yield render("close_campaign" + ("_seer" if is_seer else "_backer" if trusts_seer else ""))
        elif intent.occasion != Occasion.DAY:
            yield render(f"close_{intent.occasion}")
        elif not (intent.get_claims("vote") or intent.replies) and intent.yet_to_speak and self._should_add_filler(0.2):
            yield render("close_undecided")
        elif allows_filler and self._should_add_filler():
            yield render("close")

    def _should_add_filler(self, extra_probability: float = 0.0) -> bool:
        return (
            not self._phrasebook.is_terse
            and self._phrasebook.rng.random() < self._filler_probability + extra_probability
        )


def word_reason(reason: Reason, language: str) -> str:
    """`reason` as a neutral sentence, for the coach and the replay."""
    words = load_file(language, "words")
    return words["reasons"][reason.why].format(
        a=words["seat"].format(reason.seat), b=words["seat"].format(reason.other)
    )
