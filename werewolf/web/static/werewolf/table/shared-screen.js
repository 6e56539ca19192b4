// The shared screen's entry point: a spectator's table that narrates, and at a spoken table says who must act.

import { callApi } from "../../site/api.js";
import { byId, format } from "../../site/dom.js";
import { pageData } from "../board.js";
import { bindControls } from "./controls.js";
import { Table } from "./table.js";
import { canNarrate, isNarrating, unlockNarration } from "./voice.js";

const ROOM_POLL_INTERVAL_MS = 3000;
const SPEECH_PHASES = ["day-sheriff-speech", "day-speech", "last-words"];
const GROUP_INSTRUCTIONS = {
  "day-sheriff-run": gettext("Choose on your phone whether to stand for sheriff."),
  "day-sheriff-quit": gettext("Candidates, choose on your phone whether to stay in the race."),
  "day-sheriff-vote": gettext("Vote for a sheriff on your phone."),
  "day-vote": gettext("Vote on your phone."),
};

class SharedScreen extends Table {
  #narratedInstructionKey = "";

  get isNarrationEnabled() {
    return true;
  }

  render() {
    super.render();
    const instruction = this.view?.spoken && this.#getInstruction();
    if (!instruction) return;
    byId("status").textContent = instruction;
    const key = [instruction, this.view.n, this.view.window_ends_at].join();
    if (key !== this.#narratedInstructionKey) this.narrateSentence(instruction);
    this.#narratedInstructionKey = key;
  }

  /** If a person has finished a speech, the room is past all earlier events, so they are not played. */
  getLastSkippedNumber(events) {
    const speech = events.findLast((event) => this.wasSpokenAloud(event));
    return Math.max(super.getLastSkippedNumber(events), speech ? speech.n - 1 : 0);
  }

  #getInstruction() {
    const { view, gameState, playback, seats } = this;
    if (view.status !== "running" || view.paused_until || playback.hasPendingEvents) return "";
    if (view.window_ends_at)
      return gameState.isNight
        ? gettext("Everyone, look at your own phone and make a pick.")
        : gettext("Whoever has just died, look at your phone and make a pick.");
    const seat = view.waiting_for.find((number) => seats[number].kind === "person");
    if (!seat) return "";
    const template = SPEECH_PHASES.includes(view.phase)
      ? gettext("Seat %(seat)s, please speak.")
      : gettext("Seat %(seat)s, choose on your phone.");
    return GROUP_INSTRUCTIONS[view.phase] ?? format(template, { seat });
  }
}

/** Once the end has been shown, navigates to the room's next game if there is one. */
async function followRoom() {
  if (byId("ending").hidden || isNarrating()) return;
  const { game } = await callApi(byId("next-game").dataset.stateUrl).catch(() => ({}));
  if (game && game !== pageData.game) location.replace(location.pathname.replace(pageData.game, game));
}

setInterval(followRoom, ROOM_POLL_INTERVAL_MS);
bindControls(new SharedScreen(pageData));
// Browsers allow speech only after a user gesture on the page.
byId("enable-sound").hidden = !canNarrate;
document.addEventListener("click", () => {
  unlockNarration();
  byId("enable-sound").hidden = true;
});
