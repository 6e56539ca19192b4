"""Renders the sentences of a speech that address other seats: questions, and the introductions of replies."""

from collections import defaultdict
from collections.abc import Iterator

from werewolf.rules import Question
from werewolf.talk.generation.phrasebook import Phrasebook
from werewolf.talk.intent import Intent, Occasion


class Dialogue:
    """Holds the replies of one speech that are not rendered yet. Askers of the same question share one reply."""

    def __init__(self, seat: int, intent: Intent, phrasebook: Phrasebook) -> None:
        self._seat, self._intent, self._phrasebook = seat, intent, phrasebook
        self._askers: dict[tuple[str, int], list[int]] = defaultdict(list)  # by topic and `Reply.about`
        for reply in intent.replies:
            if reply.topic == "role":
                key = ("role_declined" if reply.declined else "role", 0)
            elif reply.declined or reply.about == seat:
                key = ("declined" if reply.declined else "self", 0)
            elif reply.topic == "reason" and reply.denies_premise:
                key = ("no_stance", reply.about)
            elif reply.topic == "vote" and reply.about:
                key = ("vote_election" if reply.is_about_election else "vote_past", reply.about)
            else:
                key = (reply.topic, reply.about)
            if reply.asker not in self._askers[key]:
                self._askers[key].append(reply.asker)

    def is_pending(self, topic: str, about: int = 0) -> bool:
        return (topic, about) in self._askers

    def introduce_reply(self, topic: str, about: int = 0) -> Iterator[str]:
        """The sentence that precedes the answer on `topic`, if that question was asked."""
        if askers := self._askers.pop((topic, about), None):
            yield self._render_reply(f"reply_{topic}", askers, about)

    def render_replies_on_record(self) -> Iterator[str]:
        """Replies on a past ballot or stance. A reversal, which follows, gives the real cause of a changed one."""
        is_reversed = any(reversal.kind == "vote" for reversal in self._intent.reversals)
        for topic, about in [key for key in self._askers if key[0] in ("vote_past", "vote_election", "no_stance")]:
            key = "reply_vote_changed" if is_reversed and topic == "vote_past" else f"reply_{topic}"
            yield self._render_reply(key, self._askers.pop((topic, about)), about)

    def render_remaining_replies(self) -> Iterator[str]:
        """Replies that no claim or reason has introduced, except on today's vote, which comes last."""
        kinds = {(claim["kind"], claim.get("target")) for claim in self._intent.claims}
        for topic, about in [key for key in self._askers if key != ("vote", 0)]:
            if topic not in ("opinion", "reason"):
                key = {"role": "role_declined", "check": "check_none"}.get(topic, topic)
            elif ("check", about) in kinds:
                key = "checked"
            else:
                has_stance = not kinds.isdisjoint((kind, about) for kind in ("suspect", "trust", "vote"))
                key = "reason_none" if has_stance else "opinion_none"
            yield self._render_reply(f"reply_{key}", self._askers.pop((topic, about)), about)

    def render_vote_reply(self) -> Iterator[str]:
        if askers := self._askers.pop(("vote", 0), None):
            if self._intent.get_claims("vote"):
                key = "reply_vote"
            else:
                key = "reply_vote_dead" if self._intent.occasion == Occasion.LAST_WORDS else "reply_vote_none"
            yield self._render_reply(key, askers, 0)

    def render_questions(self) -> Iterator[str]:
        for question in self._intent.questions:
            key, about = f"ask_{question['topic']}{self._get_stance_suffix(question)}", question.get("about", 0)
            if question["topic"] == "vote" and self._intent.queried_ballot:
                key, about = "ask_vote_past", self._intent.queried_ballot
            yield self._phrasebook.render(key + "_me" * (about == self._seat), question["target"], about)

    def _render_reply(self, key: str, askers: list[int], about: int) -> str:
        if askers == [about] and f"{key}_you" in self._phrasebook:
            key += "_you"
        return self._phrasebook.render(key, b=about, seats=sorted(askers))

    def _get_stance_suffix(self, question: Question) -> str:
        """For a `reason` question, the latest opinion that its target stated on the seat `about`."""
        if question["topic"] == "reason":
            for speech in reversed(self._intent.heard):
                for claim in (speech.get("claims") or ()) if speech["seat"] == question["target"] else ():
                    if claim.get("target") == question.get("about") and claim["kind"] in ("suspect", "vote", "trust"):
                        return "_trust" if claim["kind"] == "trust" else "_suspect"
        return ""
