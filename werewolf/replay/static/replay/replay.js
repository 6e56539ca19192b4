// The replay page. Its state is a viewer and an event position, both mirrored in the URL fragment.

import { byId, createElement, format, replaceChildren } from "../site/dom.js";
import { isWolfRole, listRolesIn, pageData as game, SEATS } from "../werewolf/board.js";
import { createEventNode, describeEvent, getScreenReaderText } from "../werewolf/events.js";
import { GameState } from "../werewolf/game-state.js";
import { createIcon, formatDayName, getDisplayName, PHASE_NAMES } from "../werewolf/labels.js";
import { createClaimedRoleTag, createTag, SeatRing } from "../werewolf/seat-ring.js";
import { renderArrows } from "./arrows.js";
import { verifyDealHash } from "./deal.js";
import { createReasoningEntry } from "./reasoning.js";
import { getSuspicionAt, SuspicionChart } from "./suspicion.js";
import { ALL_VIEWERS, Timeline } from "./timeline.js";

const { seats, language, report } = game;
const decisions = report?.seats.flatMap((seat) => seat.decisions) ?? [];
const seatRing = new SeatRing(byId("scene"), (seat) => setViewer(timeline.viewer === seat ? ALL_VIEWERS : seat));
const chart = report && new SuspicionChart(byId("suspicion"), report.suspicion, seats, seekToStep);

let timeline;
let currentIndex = 0;
let playbackTimer = null;
let urlUpdateTimer;

function setViewer(viewer, at = timeline.steps[currentIndex].at) {
  timeline = new Timeline(game.events, viewer);
  byId("viewer").value = viewer;
  byId("position-slider").max = timeline.steps.length - 1;
  const gameState = new GameState();
  replaceChildren(
    byId("feed"),
    timeline.steps.map(({ event }, index) => {
      gameState.applyEvent(event);
      const node = createEventNode(event, { seats, sheriff: gameState.sheriff, language });
      node.addEventListener("click", () => seekToStep(index));
      return node;
    }),
  );
  replaceChildren(
    byId("chapters"),
    timeline.getChapters().map(({ index, day, isNight }) =>
      createElement(
        "button.quiet.small",
        {
          "type": "button",
          "data-step": index,
          "aria-label": formatDayName(day, isNight),
          "onclick": () => seekToStep(index),
        },
        createIcon(isNight ? "moon" : "sun"),
        day,
      ),
    ),
  );
  renderStep(timeline.findStepIndex(at));
}

function updateArrows() {
  const step = timeline.steps[currentIndex];
  const { tone } = describeEvent(step.event);
  const getSideTone = (seat) => (isWolfRole(timeline.roles.get(seat)) ? "wolf" : "village");
  const arrows = Timeline.getArrows(step).map((arrow) => ({
    ...arrow,
    tone: tone === "vote" && timeline.revealsAll ? getSideTone(arrow.from) : tone,
  }));
  renderArrows(byId("arrows"), seatRing, byId("current-step").parentNode, arrows);
}

function renderTable(step, gameState) {
  const createSuspicionTag = (seat) => {
    const percent = getSuspicionAt(report.suspicion, step.at, seat);
    return createTag("suspicion-tag", format(gettext("Suspicion: %(share)s"), { share: `${percent}%` }), `${percent}%`);
  };
  // SeatRing omits claims for a seat whose role is known, so false role claims are added here.
  const createFalseClaimTag = (seat) => {
    const role = gameState.getClaimedRole(seat);
    const isFalseClaim = role && !listRolesIn("villager").includes(role) && role !== timeline.roles.get(seat);
    return isFalseClaim && createClaimedRoleTag(role);
  };
  seatRing.render(seats, gameState, {
    activeSeats: step.event.kind === "speech" ? [step.event.seat] : [],
    getExtraTags: (seat) => [
      timeline.revealsAll && createFalseClaimTag(seat),
      report && !gameState.isOver && !gameState.deathCauses.has(seat) && createSuspicionTag(seat),
    ],
  });
  for (const seat of timeline.roles.keys()) seatRing.getButton(seat).classList.toggle("mine", seat === timeline.viewer);
  byId("scene").classList.toggle("has-arrows", Timeline.getArrows(step).length > 0);
  byId("step-phase").textContent =
    `${formatDayName(gameState.day, gameState.isNight && !gameState.isOver)} · ${PHASE_NAMES[gameState.phase]}`;
  replaceChildren(byId("step-event"), createEventNode(step.event, { seats, sheriff: gameState.sheriff, language }));
  updateArrows();
}

/** A decision with no event for this viewer, such as using no potion, is shown at the next step. */
function renderReasoning(step) {
  const previousPosition = timeline.steps[currentIndex - 1]?.at ?? -1;
  const visibleDecisions = decisions.filter(
    ({ at, seat }) => at > previousPosition && at <= step.at && (timeline.revealsAll || seat === timeline.viewer),
  );
  const hint =
    timeline.viewer === 0
      ? gettext("Spectators see nobody's reasoning.")
      : gettext("No decision was made at this step.");
  replaceChildren(
    byId("reasoning"),
    visibleDecisions.length
      ? createElement(
          "ul.plain",
          {},
          visibleDecisions.map((decision) => createReasoningEntry(decision, game)),
        )
      : createElement("p.muted", {}, hint),
  );
}

function renderPosition(step) {
  [...byId("feed").children].forEach((node, index) => (node.hidden = index > currentIndex));
  byId("log").scrollTop = byId("log").scrollHeight;
  const chapters = [...byId("chapters").children];
  const chapter = chapters.findLast((button) => button.dataset.step <= currentIndex);
  for (const button of chapters) button.ariaPressed = String(button === chapter);
  byId("position-slider").value = currentIndex;
  byId("position-slider").ariaValueText = `${byId("step-phase").textContent}. ${describeEvent(step.event).sentence}`;
  // Debounced: Safari allows 100 `replaceState` calls in 10 seconds, and dragging the slider exceeds that.
  clearTimeout(urlUpdateTimer);
  urlUpdateTimer = setTimeout(() => history.replaceState(null, "", `#at=${step.at}&as=${timeline.viewer}`), 200);
}

function renderStep(index) {
  currentIndex = Math.min(Math.max(index, 0), timeline.steps.length - 1);
  const step = timeline.steps[currentIndex];
  const gameState = timeline.getStateAt(step.at);
  renderTable(step, gameState);
  renderReasoning(step);
  renderPosition(step);
  chart?.render(timeline, currentIndex);
  return getScreenReaderText(step.event, gameState.sheriff);
}

function seekToStep(index) {
  byId("announcer").textContent = renderStep(index);
  if (playbackTimer) setPlaying(currentIndex < timeline.steps.length - 1);
}

function getDisplayDurationMs({ kind, text = "" }) {
  return (kind === "ballots" ? 4000 : 1400) + Math.min(9000, text.length * (language === "zh" ? 110 : 35));
}

function setPlaying(playing) {
  clearTimeout(playbackTimer);
  playbackTimer = playing
    ? setTimeout(
        () => seekToStep(currentIndex + 1),
        getDisplayDurationMs(timeline.steps[currentIndex].event) / byId("speed").value,
      )
    : null;
  byId("play").textContent = playing ? gettext("Pause") : pgettext("replay", "Play");
}

function applyUrlFragment() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  setViewer(
    [0, ...SEATS].map(String).includes(parameters.get("as")) ? Number(parameters.get("as")) : ALL_VIEWERS,
    Number(parameters.get("at")),
  );
}

byId("viewer").append(
  ...SEATS.map((seat) =>
    createElement(
      "option",
      { value: seat },
      format(gettext("As seat %(seat)s"), { seat }),
      " · ",
      getDisplayName(seats[seat]),
    ),
  ),
);
replaceChildren(byId("back"), createIcon("next")).addEventListener("click", () => seekToStep(currentIndex - 1));
replaceChildren(byId("forward"), createIcon("next")).addEventListener("click", () => seekToStep(currentIndex + 1));
byId("play").addEventListener("click", () => {
  if (!playbackTimer && currentIndex === timeline.steps.length - 1) renderStep(0);
  setPlaying(!playbackTimer);
});
byId("position-slider").addEventListener("input", ({ target }) => seekToStep(target.valueAsNumber));
byId("speed").addEventListener("change", () => setPlaying(Boolean(playbackTimer)));
byId("viewer").addEventListener("change", ({ target }) =>
  setViewer(target.value === ALL_VIEWERS ? ALL_VIEWERS : Number(target.value)),
);
addEventListener("hashchange", applyUrlFragment);
addEventListener("keydown", ({ key, target, altKey, ctrlKey, metaKey }) => {
  const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (offset && !(altKey || ctrlKey || metaKey) && !target.matches("input, select")) seekToStep(currentIndex + offset);
});

applyUrlFragment();
setPlaying(false);
new ResizeObserver(updateArrows).observe(byId("scene"));
if (game.deal_salt) verifyDealHash(game, timeline.roles);
