// Renders a decision from the game's review report.

import { createElement } from "../site/dom.js";
import { createSeatChip } from "../werewolf/events.js";

function createSuspectList({ sought, suspects }, seats) {
  const label = sought === "seer" ? gettext("Most likely the seer:") : gettext("Most likely wolves:");
  const chips = suspects.map(({ seat, percent }) =>
    createSeatChip(seat, seats, createElement("small", {}, `${percent}%`)),
  );
  return chips.length > 0 && createElement("div.chips", {}, createElement("small", {}, label), chips);
}

/**
 * `decision.reasoning` is a model's own text. `decision.reasons` come from the league's AI: they are shown as the
 * seat's own only if that AI held the seat and made the same move, and otherwise as advice.
 */
export function createReasoningEntry(decision, { seats, language, coach_seats: coachSeats }) {
  const isOwnReasoning = decision.agreed && (decision.substitute || coachSeats.includes(decision.seat));
  const advice = decision.agreed
    ? gettext("The coach would have done the same.")
    : [gettext("The coach's choice:"), " ", decision.advice];
  return createElement(
    "li.reasoning-entry",
    {},
    createElement("div.chips", {}, createSeatChip(decision.seat, seats), createElement("b", {}, decision.did)),
    decision.substitute && createElement("p.muted", {}, decision.verdict_text),
    decision.finding && createElement("p", {}, decision.chance_text),
    decision.reasoning && createElement("blockquote.words", { lang: language }, decision.reasoning),
    createSuspectList(decision, seats),
    createElement("p.muted", {}, !isOwnReasoning && [advice, " "], decision.reasons.join(" ")),
    decision.lessons
      .slice(0, 1)
      .map(({ title, text }) => createElement("p.lesson-citation", { title: text }, gettext("Lesson:"), " ", title)),
  );
}
