// The form for a window at a spoken table. Its DOM and its taps are the same for every role: peek, pick, confirm.
// What the pick does, and whether it was accepted, appears only in the peek panel.

import { callApi } from "../../site/api.js";
import { createElement, format } from "../../site/dom.js";
import { getPrompt } from "./prompts.js";
import { createSeatPicker, markSelectedSeat } from "./seat-picker.js";

const DEAD_SEATS_BY_KIND = {
  dawn: ({ dead }) => dead,
  exile: ({ seat }) => [seat],
  shot: ({ target }) => [target],
  duel: ({ seat, target, wolf }) => [wolf ? target : seat],
  self_destruct: ({ seat, target }) => [seat, target],
};

/** In a night window every living seat picks; in a death window, the seats that have just died. */
export function isPickExpected({ view, gameState, playback }) {
  const events = [...gameState.events, ...playback.queue];
  const cause = events.findLast(({ kind }) => kind === "night" || Object.hasOwn(DEAD_SEATS_BY_KIND, kind));
  const seats = cause?.kind === "night" ? view.alive : (DEAD_SEATS_BY_KIND[cause?.kind]?.(cause) ?? []);
  return seats.includes(view.seat) || Boolean(view.turn); // A plug-in can kill with an event of its own.
}

/** Returns the move that picking `seat` stands for, or undefined. Seat 0 is nobody. */
function resolveMove(actions, seat, victim) {
  if (actions.witch_save && seat === victim) return { action: "witch_save" };
  const names = Object.keys(actions);
  const targetedAction = names.find((name) => actions[name].targets?.includes(seat));
  if (targetedAction) return { action: targetedAction, target: seat };
  const untargetedAction = !seat && names.findLast((name) => !actions[name].targets);
  return untargetedAction ? { action: untargetedAction } : undefined;
}

function listPackInstructions(gameState) {
  const picks = [...gameState.picks].map(([wolf, target]) => `${wolf} → ${target || gettext("Nobody")}`);
  const message = gameState.events.findLast(
    ({ kind, day, text }) => kind === "wolf_pick" && day === gameState.day && text,
  );
  return [
    gettext("The majority of the last picks decides."),
    picks.join(", "),
    message && `${message.seat}: ${message.text}`,
  ];
}

function listWitchInstructions(actions, victim) {
  return [
    actions.witch_save && format(gettext("Pick %(victim)s to save that seat."), { victim }),
    actions.witch_poison && gettext("Picking any other seat POISONS it."),
    gettext("Pick Nobody to use no potion."),
  ];
}

export class SecretPickForm {
  prompt = { title: gettext("Make your pick") };
  hasUnsentMove = false;
  #table;
  #picker;
  #seat = null;
  #hasPeeked = false;
  #outcome = "";
  #status = createElement("p.hint", { role: "status" }, gettext("First look, then pick. Everyone does the same."));
  #confirmButton = createElement(
    "button.primary",
    { "type": "button", "data-action": "confirm", "onclick": () => this.#confirmPick() },
    gettext("Confirm"),
  );

  constructor(table, { id }) {
    this.#table = table;
    this.id = id;
    this.#picker = createSeatPicker([...table.view.alive, 0], (seat) => this.#selectSeat(seat));
    this.node = createElement(
      "fieldset.turn.secret-pick",
      { tabindex: -1 },
      createElement("legend", {}, this.prompt.title),
      this.#status,
      this.#picker,
      createElement(
        "div.moves",
        {},
        createElement("button.secondary", { "type": "button", "data-peek": "" }, gettext("Hold to look")),
        this.#confirmButton,
      ),
    );
    this.#selectSeat(null);
    table.peek.hide(); // A panel that is left open would show new instructions that the player has not asked for.
  }

  canSelectSeat() {
    return false;
  }

  refresh() {}

  enable() {}

  /** The picker is disabled until then, so that a witch cannot mistake her turn for a pick that has no effect. */
  handlePeek() {
    this.#hasPeeked = true;
    this.#selectSeat(this.#seat);
  }

  /** Returns the paragraphs for the peek panel. */
  listInstructions() {
    const [actions, { gameState }] = [this.#getActions(), this.#table];
    if (!actions)
      return [this.#outcome || gettext("You have nothing to do in this step. Pick any seat: it has no effect.")];
    return [
      this.#outcome,
      getPrompt(this.#table, actions).title,
      ...(actions.kill ? listPackInstructions(gameState) : []),
      ...(actions.witch_none ? listWitchInstructions(actions, gameState.victim) : []),
    ];
  }

  /** Returns the seat's actions, or null if it has no choice to make. */
  #getActions() {
    const { turn, out_of_turn: outOfTurn } = this.#table.view;
    const actions = turn?.actions ?? (outOfTurn?.kill ? outOfTurn : null);
    return actions?.hunter?.targets.length === 1 ? null : actions;
  }

  #selectSeat(seat) {
    this.#seat = seat;
    markSelectedSeat(this.#picker, seat);
    for (const button of this.#picker.children) button.disabled = !this.#hasPeeked;
    this.#confirmButton.disabled = seat === null;
  }

  async #confirmPick() {
    const [table, actions, seat] = [this.#table, this.#getActions(), this.#seat];
    this.#selectSeat(null);
    this.#status.textContent = gettext("Look again for the result. Keep your phone in hand until the clock runs out.");
    if (!actions) return;
    const move = resolveMove(actions, seat, table.gameState.victim);
    this.#outcome = move ? gettext("Sending…") : gettext("That pick is not allowed. Pick again.");
    table.peek.render();
    if (!move) return;
    const turnFields = actions.kill ? {} : { turn: table.view.turn.id };
    this.#outcome = await callApi(`${table.page.urls.game}actions/`, { ...turnFields, ...move }).then(
      () => gettext("Your pick was accepted."),
      (error) => error.message,
    );
    table.peek.render();
  }
}
