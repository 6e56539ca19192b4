// Explains each kind of public event the first time that a player sees it. prompts.js has the hints for turns.

import { byId } from "../../site/dom.js";
import { preferences } from "./storage.js";

const EXPLANATIONS = {
  night: gettext(
    "At night the wolves secretly pick a victim, and roles such as the seer act. If your role has no night turn, wait for the morning.",
  ),
  daybreak: gettext(
    "The sheriff's vote counts 1.5. The seer usually stands, and a wolf often pretends to be the seer.",
  ),
  candidates: gettext("Each candidate speaks once. Then those who did not stand elect one of them."),
  dawn: gettext(
    "The table learns who died, but not how, nor their role. If nobody died, the victim was probably saved.",
  ),
  order: gettext("Everyone speaks once, in this order. Anyone may lie, so compare what they claim."),
  speech: gettext(
    "The tags under a speech are its claims, true or not. Tap a portrait to see all that a seat has said.",
  ),
  ballots: gettext("Ballots are public. Wolves tend to protect each other, so note who voted with whom."),
  exile: gettext(
    "An exiled seat's role stays secret. The village wins once every wolf is out; until then, nights and days alternate.",
  ),
};

/** Shows and returns the explanation of `event`, or clears the previous one and returns "". */
export function explainEvent(event) {
  const step = `event-${event.kind}`;
  const isNew = preferences.hints && Object.hasOwn(EXPLANATIONS, event.kind) && !preferences.stepsTaken.includes(step);
  if (isNew) preferences.stepsTaken = [...preferences.stepsTaken, step];
  return (byId("guide").textContent = isNew ? EXPLANATIONS[event.kind] : "");
}
