"""The body of a speech: the rebuttal, each opinion with its reasons, and the vote."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping

from werewolf.rules.events import TargetClaim
from werewolf.talk.generation.dialogue import Dialogue
from werewolf.talk.generation.phrasebook import Phrasebook
from werewolf.talk.intent import Claim, Intent, Occasion, Reason, Why

# Reasons with no fact to cite. They only select the suffix of the opinion's template key.
_SUFFIX_BY_WEAK_REASON = {Why.HUNCH: "hunch", Why.SOUNDS_HONEST: "hunch", Why.ELIMINATION: "elimination"}
_NIGHT_REPORT_REASONS = (Why.CHECKED_WOLF, Why.CHECKED_GOOD, Why.SAVED)
_PROOFS = (Why.LOST_DUEL, Why.SELF_DESTRUCTED, Why.PROVEN_IDIOT, Why.PROVEN_KNIGHT, Why.SURVIVED_DUEL)
_ROLE_REASONS = (Why.RIVAL_CLAIM, Why.UNCONTESTED, Why.NEW_CLAIM)
_SINGLE_SEAT_SUFFIXES = ("proven", "now", "seer", "dead", "dead_seer")


class Argument:
    """Renders the body of one speech. Each reason is rendered at most once.

    `previous_opinions` maps a seat to the kind of the speaker's last opinion on it. `cited_reasons` holds the reasons
    of earlier speeches, and is updated.
    """

    def __init__(
        self,
        seat: int,
        intent: Intent,
        phrasebook: Phrasebook,
        rng: random.Random,
        previous_opinions: Mapping[int, str],
        cited_reasons: set[Reason],
    ) -> None:
        self._seat, self._intent, self._phrasebook, self._rng = seat, intent, phrasebook, rng
        self._previous_opinions, self._cited_reasons = previous_opinions, cited_reasons
        self._vote = next((claim["target"] for claim in intent.get_claims("vote")), 0)
        self._opinions = intent.get_claims("trust") + intent.get_claims("suspect")
        self._claim_counts_today = Counter(
            (claim["kind"], claim.get("target"))
            for speech in intent.heard
            if speech["day"] == intent.day and speech["seat"] != seat
            for claim in speech.get("claims") or ()
        )
        reported_seats = {claim["target"] for claim in intent.claims if claim["kind"] in ("check", "saved")}
        is_trusted = {claim["target"]: claim["kind"] == "trust" for claim in self._opinions}
        # A reason that contradicts the speaker's opinion on its seat is dropped.
        self._reasons = [
            reason
            for reason in dict.fromkeys(intent.reasons)
            if is_trusted.get(reason.seat, reason.why.is_favourable) == reason.why.is_favourable
        ]
        self._pending_reasons = [
            reason
            for reason in sorted(self._reasons, key=cited_reasons.__contains__)
            if self._get_reason_key(reason) in phrasebook
            and not (reason.other == seat and reason.why in _NIGHT_REPORT_REASONS and reason.seat in reported_seats)
        ]

    def render_reversals(self) -> Iterator[str]:
        render = self._phrasebook.render
        for reversal in self._intent.reversals:
            yield render(f"reversal_{reversal.kind}", reversal.previous)
            if reversal.cause and self._get_reason_key(reversal.cause) in self._phrasebook:
                self._discard_reasons(reversal.cause)
                yield self._phrasebook.prefix_conjunction("because", self._render_reason(reversal.cause, plain=True))
            elif not reversal.persuaded_by:
                yield render("reversal_no_cause")
            if reversal.persuaded_by:
                yield render("persuaded", reversal.persuaded_by)

    def render_acknowledgement(self) -> Iterator[str]:
        if acknowledgement := self._intent.acknowledgement:
            reason = acknowledgement.reason
            self._discard_reasons(reason)
            yield self._phrasebook.render(acknowledgement.verdict, acknowledgement.citer, reason.seat)
            if self._get_reason_key(reason) in self._phrasebook:
                yield self._render_reason(reason, plain=True)

    def render_rebuttal(self) -> Iterator[str]:
        if accusations := self._intent.accusations:
            checkers = [accusation.by for accusation in accusations if accusation.kind == "check"]
            # The counterclaim already answers a rival for the speaker's role.
            rivals = {r.seat for r in self._reasons if r.why == Why.RIVAL_CLAIM and r.other == self._seat}
            accusers = sorted({accusation.by for accusation in accusations} - rivals)
            has_vote_call = any(accusation.kind == "vote" for accusation in accusations)
            if checkers:
                yield self._phrasebook.render("rebut_check", checkers[0])
                self._discard_reasons(Reason(Why.FALSE_CHECK, checkers[0], self._seat))
            elif len(accusers) > 1:
                yield self._phrasebook.render("rebut_many", seats=accusers[:3])
            elif accusers and (has_vote_call or self._rng.random() < 0.7):
                yield self._phrasebook.render("rebut", accusers[0])
                self._discard_reasons(Reason(Why.ATTACKED, accusers[0], self._seat))
        yield from map(self._render_reason, self._pop_reasons(self._seat))

    def render_opinions(self, dialogue: Dialogue) -> Iterator[str]:
        """Opinions on claimed seers come first and the one on the vote's target last."""
        seers = self._intent.seers
        opinions = sorted(
            self._opinions, key=lambda claim: (claim["target"] == self._vote, claim["target"] not in seers)
        )
        reasons = {claim["target"]: self._pop_reasons(claim["target"], dialogue) for claim in opinions}
        groupable = [
            claim
            for claim in opinions
            if not reasons[claim["target"]]
            and not dialogue.is_pending("opinion", claim["target"])
            and not dialogue.is_pending("reason", claim["target"])
            and self._get_opinion_suffix(claim) not in _SINGLE_SEAT_SUFFIXES
        ]
        for claim in opinions:
            group = [other["target"] for other in groupable if other["kind"] == claim["kind"]]
            if claim not in groupable or len(group) == 1:
                yield from dialogue.introduce_reply("opinion", claim["target"])
                if reasons[claim["target"]]:
                    yield from dialogue.introduce_reply("reason", claim["target"])
                yield from self._render_opinion(claim, reasons[claim["target"]])
            elif claim["target"] == group[-1]:
                yield self._render_group(claim["kind"], group)
        for seat in sorted(dict.fromkeys(reason.seat for reason in self._pending_reasons), key=self._vote.__eq__):
            if seat_reasons := self._pop_reasons(seat, dialogue):
                yield from dialogue.introduce_reply("reason", seat)
                yield from map(self._render_reason, seat_reasons)

    def render_vote(self) -> Iterator[str]:
        if not self._vote:
            return
        if self._intent.occasion == Occasion.LAST_WORDS:
            key = "vote_leaving"
        elif self._intent.badge_at_stake and self._intent.occasion == Occasion.DAY:
            key = "vote_sheriff"
        elif self._claim_counts_today["vote", self._vote] > 1 and self._rng.random() < 0.4:
            key = "vote_too"
        else:
            key = "vote"
        yield self._phrasebook.render(key, self._vote)

    def _render_group(self, kind: str, seats: list[int]) -> str:
        suffixes = {self._get_weak_reason_suffix(seat) for seat in seats}
        key = f"{kind}_many_{suffixes.pop()}" if len(suffixes) == 1 else ""
        return self._phrasebook.render(key if key in self._phrasebook else f"{kind}_many", seats=sorted(seats))

    def _render_opinion(self, claim: TargetClaim, reasons: list[Reason]) -> Iterator[str]:
        target, suffix, phrasebook = claim["target"], self._get_opinion_suffix(claim), self._phrasebook
        key = f"{claim['kind']}_{suffix}" if suffix else claim["kind"]
        layout = self._rng.random()
        if not reasons:
            yield phrasebook.render(key, target)
        elif layout < 0.4 and suffix in ("", "sure", "seer") and self._is_premise(reasons[-1]):
            yield from map(self._render_reason, reasons[:-1])
            premise = self._render_reason(reasons[-1], plain=True)
            yield premise[:-1] + phrasebook.prefix_conjunction("so", phrasebook.render(key, target, plain=True))
        elif layout < 0.8:
            yield phrasebook.render(key, target)
            yield self._render_reason(reasons[0], use_pronoun=True)
            for reason in reasons[1:]:
                yield phrasebook.prefix_conjunction("also", self._render_reason(reason))
        else:
            yield from map(self._render_reason, reasons)
            yield phrasebook.render(key, target)

    def _is_premise(self, reason: Reason) -> bool:
        """Whether "so" can follow `reason`. That two other seats claim one role does not say which of them lies."""
        return not self._phrasebook.is_terse and (reason.why != Why.RIVAL_CLAIM or reason.other == self._seat)

    def _get_opinion_suffix(self, claim: TargetClaim) -> str:
        target, is_terse = claim["target"], self._phrasebook.is_terse
        previous_kind = self._previous_opinions.get(target)
        if any(reason.seat == target and reason.why in _PROOFS for reason in self._reasons):
            return "proven"
        if target in self._intent.dead:
            return "dead_seer" if target in self._intent.seers else "dead"
        if previous_kind and previous_kind != claim["kind"]:
            return "now"
        if target in self._intent.seers:
            return "seer"
        if previous_kind and not is_terse:
            return "still"
        if suffix := self._get_weak_reason_suffix(target):
            return suffix
        if self._claim_counts_today[claim["kind"], target] > 1 and not is_terse:
            return "too"
        is_checked = any(reason.seat == target and reason.why == Why.CHECKED_WOLF for reason in self._reasons)
        return "sure" if target == self._vote and (self._intent.sure or is_checked) else ""

    def _get_weak_reason_suffix(self, seat: int) -> str:
        """The template suffix if every reason about `seat` is weak, else the empty string."""
        suffixes = [_SUFFIX_BY_WEAK_REASON.get(reason.why, "") for reason in self._reasons if reason.seat == seat]
        return suffixes[0] if suffixes and all(suffixes) else ""

    def _pop_reasons(self, seat: int, dialogue: Dialogue | None = None) -> list[Reason]:
        """Remove the pending reasons about `seat` and return those to render: at most two."""
        reasons = [reason for reason in self._pending_reasons if reason.seat == seat]
        if not reasons:
            return reasons
        self._discard_reasons(*reasons)
        is_terse = self._phrasebook.is_terse
        is_asked = dialogue and (dialogue.is_pending("reason", seat) or dialogue.is_pending("opinion", seat))
        if seat == self._vote or is_asked or (seat == self._seat and self._intent.accusations):
            return reasons[: 1 if is_terse else 2]
        repeat_count = max(self._claim_counts_today["suspect", seat], self._claim_counts_today["trust", seat])
        if repeat_count and self._rng.random() < (1 if is_terse else 0.4 * repeat_count):
            return []
        return [reason for reason in reasons if reason not in self._cited_reasons][:1]

    def _discard_reasons(self, *reasons: Reason) -> None:
        self._pending_reasons = [reason for reason in self._pending_reasons if reason not in reasons]

    def _get_reason_key(self, reason: Reason) -> str:
        if reason.seat == self._seat:
            return f"why_{reason.why}_self"
        if self._is_badge_signal(reason):
            return "why_badge_signal"
        return f"why_{reason.why}_me" if reason.other == self._seat else f"why_{reason.why}"

    def _is_badge_signal(self, reason: Reason) -> bool:
        """Whether a wolf check was never spoken, and is only inferred from where a dead seer's badge went."""
        if reason.why != Why.CHECKED_WOLF or reason.other not in self._intent.dead:
            return False
        claims = self._list_claims_by(reason.other)
        return bool(claims) and {"kind": "check", "target": reason.seat, "wolf": True} not in claims

    def _list_claims_by(self, seat: int) -> list[Claim]:
        speeches = (speech for speech in self._intent.heard if speech["seat"] == seat)
        return [claim for speech in speeches for claim in speech.get("claims") or ()]

    def _render_reason(self, reason: Reason, *, plain: bool = False, use_pronoun: bool = False) -> str:
        self._cited_reasons.add(reason)
        role = self._get_claimed_role_name(reason.seat) if reason.why in _ROLE_REASONS else ""
        key = self._get_reason_key(reason)
        sentence = self._phrasebook.render(key, reason.seat, reason.other, plain=plain, role=role)
        if use_pronoun and sentence.startswith(name := self._phrasebook.format_seat(reason.seat)):
            return self._phrasebook.words["pronoun"].format(name) + sentence.removeprefix(name)
        return sentence

    def _get_claimed_role_name(self, seat: int) -> str:
        """The name of the role that `seat` claimed last, or a generic word if `Intent.heard` has no such claim."""
        roles = (claim["role"] for claim in reversed(self._list_claims_by(seat)) if claim["kind"] == "role")
        names = self._phrasebook.words["claims"]
        return names.get(next(roles, "seer" if seat in self._intent.seers else None), names["unknown"])
