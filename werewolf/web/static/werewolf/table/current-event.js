// Renders the current speech or announcement, and the speaking order, in the centre of the table.

import { byId, createElement, replaceChildren } from "../../site/dom.js";
import { isWolfRole, SEATS } from "../board.js";
import { createByline, createPollTable, createSpeechChips, describeEvent } from "../events.js";
import { isSecretEvent } from "../game-state.js";
import { createIcon, createPortrait } from "../labels.js";

const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");
const FRAME_MS = 40;
const SCROLL_MARGIN_PX = 12;
const TYPING_DURATION_RATIO = 0.6; // Fraction of the display duration, so that typing stays ahead of reading.

/** The untyped text is laid out with `visibility: hidden`, so that the card's size is constant. */
function createTypingAnimation(text, durationMs, playback) {
  const characters = [...text];
  const typedNode = createElement("span");
  const untypedNode = createElement("span.untyped", {}, text);
  const startTime = performance.now();
  const renderFrame = () => {
    if (!typedNode.isConnected) return;
    const typedCount = playback.isPlaying
      ? Math.ceil((characters.length * (performance.now() - startTime)) / durationMs)
      : characters.length;
    typedNode.textContent = characters.slice(0, typedCount).join("");
    untypedNode.textContent = characters.slice(typedCount).join("");
    if (typedCount >= characters.length) return untypedNode.remove();
    const body = typedNode.closest(".speech-body");
    body.scrollTop += Math.max(
      0,
      typedNode.getBoundingClientRect().bottom + SCROLL_MARGIN_PX - body.getBoundingClientRect().bottom,
    );
    setTimeout(renderFrame, FRAME_MS);
  };
  setTimeout(renderFrame);
  return [typedNode, untypedNode];
}

function createSpeechCard(event, table, durationMs) {
  const isNew = event.seat !== table.ownSeat && !table.wasSpokenAloud(event);
  const isAnimated = durationMs > 0 && !reducedMotionQuery.matches && !document.hidden && isNew;
  const isWolfChat = isSecretEvent(event);
  return createElement(
    `article.speech.${isWolfChat ? "wolf-chat" : "paper"}`,
    {},
    createElement(
      "header",
      {},
      createPortrait(table.seats[event.seat].picture),
      createByline(event, table.seats),
      isWolfChat && createElement("span.badge.wolf", {}, gettext("Wolves only")),
    ),
    createElement(
      "div.speech-body",
      { tabindex: 0 },
      createElement(
        "p.words",
        { lang: table.view.language },
        isAnimated ? createTypingAnimation(event.text, durationMs * TYPING_DURATION_RATIO, table.playback) : event.text,
      ),
      isWolfChat ? createElement("p.bad", {}, describeEvent(event).sentence) : createSpeechChips(event),
    ),
  );
}

export function createAnnouncementCard({ tone, icon: iconName, sentence }, ...details) {
  return createElement(
    "article.announcement",
    { "data-tone": tone, "tabindex": 0 },
    createElement("p.headline", {}, createIcon(iconName), sentence),
    details,
  );
}

function getSubjectSeats(event) {
  if (event.winner) return SEATS.filter((seat) => isWolfRole(event.roles[seat]) === (event.winner === "wolves"));
  if (event.kind === "order" || event.kind === "direction") return [];
  const actorAndTarget = ["duel", "self_destruct"].includes(event.kind)
    ? [event.seat, event.target]
    : [event.target ?? event.seat];
  return (event.dead ?? event.seats ?? actorAndTarget).filter((seat) => SEATS.includes(seat));
}

function createEventCard(event, table, durationMs) {
  if (event.text && ["speech", "wolf_pick"].includes(event.kind)) return createSpeechCard(event, table, durationMs);
  if (event.kind === "ballots")
    return createAnnouncementCard(describeEvent(event), createPollTable(event, table.seats, table.gameState.sheriff));
  const portraits = getSubjectSeats(event).map((seat) =>
    createElement("span.subject", {}, createPortrait(table.seats[seat].picture), createElement("b", {}, seat)),
  );
  return createAnnouncementCard(
    describeEvent(event),
    portraits.length > 0 && createElement("div.subjects", { "aria-hidden": true }, portraits),
    event.text ? createElement("p.words", {}, event.text) : createSpeechChips(event),
  );
}

export const showCard = (node) => replaceChildren(byId("current-event"), node);

/**
 * Renders the latest displayable event. While `table.concealed`, secret events are skipped, so every role's night
 * looks the same.
 */
export function renderCurrentEvent(table, durationMs = 0) {
  const isDisplayable = (event) => event.kind !== "role" && !(table.concealed && isSecretEvent(event));
  const event = table.gameState.events.findLast(isDisplayable);
  showCard(event && createEventCard(event, table, event === table.gameState.latestEvent ? durationMs : 0));
}

export function renderSpeakingOrder({ gameState }, speaker) {
  // A seat that dies during the round loses its speech.
  const isSkipped = (seat) => gameState.phase !== "last-words" && gameState.deathCauses.has(seat);
  const order = gameState.order.filter((seat) => !isSkipped(seat));
  const createOrderItem = (seat) =>
    createElement(
      `li.${gameState.finishedSpeakers.includes(seat) ? "spoken" : ""}`,
      { "aria-current": seat === speaker ? "step" : null },
      seat,
    );
  replaceChildren(byId("order"), order.map(createOrderItem)).hidden =
    order.length < 2 || order.every((seat) => gameState.finishedSpeakers.includes(seat) && seat !== speaker);
}
