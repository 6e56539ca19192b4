// The form for one turn, with controls for the actions that the turn offers.

import { createElement, format, replaceChildren } from "../../site/dom.js";
import { SEATS } from "../board.js";
import { getActionName } from "../labels.js";
import { Composer } from "./composer.js";
import { getButtonLabels, getPrompt } from "./prompts.js";
import { createSeatPicker, markSelectedSeat } from "./seat-picker.js";
import { preferences } from "./storage.js";

const CLICK_GUARD_MS = 600;

export class TurnForm {
  selectedSeat = null;
  composer = null;
  buttons = createElement("div.moves");
  #actions;
  #picker;

  constructor(table, { id, actions }) {
    this.table = table;
    this.#actions = actions;
    this.id = id;
    this.prompt = getPrompt(table, actions);

    const targetSeats = SEATS.filter((seat) => Object.values(actions).some(({ targets }) => targets?.includes(seat)));
    this.targets = targetSeats.length ? targetSeats : null;
    const selectableSeats = actions.speech ? SEATS.filter((seat) => seat !== table.ownSeat) : targetSeats;
    const pickerLabel = actions.speech
      ? pgettext("a seat", "About")
      : actions.witch_poison && pgettext("potion", "Poison");
    this.#picker = createSeatPicker(selectableSeats, (seat) => this.toggleSeat(seat), pickerLabel);

    if (actions.speech || actions.kill) this.composer = this.#createComposer();
    const isAloud = actions.speech && table.page.spoken;
    const showHint = !isAloud && preferences.hints && !preferences.stepsTaken.includes(this.prompt.step);
    this.node = createElement(
      "fieldset.turn",
      { "tabindex": -1, "data-actions": Object.keys(actions).join(" ") },
      createElement("legend", {}, this.prompt.title),
      showHint && createElement(`p.hint.${actions.speech ? "secret" : ""}`, {}, this.prompt.hint),
      isAloud && createElement("p.hint", {}, gettext("Speak aloud. The AI hears only what you tap or dictate here.")),
      selectableSeats.length > 0 && !actions.speech && this.#picker,
      this.composer?.node,
      actions.speech && [this.#picker, this.composer.phrases],
      this.buttons,
    );
    this.renderSelection();
    if (preferences.speed === "instant") return;
    // The form replaces the Next button, so clicks are ignored briefly to prevent an accidental move.
    this.node.classList.add("click-guard");
    setTimeout(() => this.node.classList.remove("click-guard"), CLICK_GUARD_MS);
  }

  /** True if a click on `seat` selects a target instead of opening the seat dialog. */
  canSelectSeat(seat) {
    return !this.node.disabled && Boolean(this.#picker.querySelector(`[value="${seat}"]`));
  }

  toggleSeat(seat) {
    this.selectedSeat = this.selectedSeat === seat ? null : seat;
    this.renderSelection();
    this.table.requestExtension();
    this.table.render();
  }

  /** True if the turn would pass with its default if it ended now. */
  get hasUnsentMove() {
    return !this.node.disabled;
  }

  /** Called on every render of the table, for subclasses that display new events. */
  refresh() {}

  /** Re-enables the form, with its input intact, after a rejected move. */
  enable() {
    this.node.disabled = false;
  }

  #createComposer() {
    const { speech } = this.#actions;
    const speechLabel = this.table.page.spoken
      ? gettext("Dictate, or tap a phrase (optional)")
      : gettext("Type your speech, or tap a phrase");
    return new Composer(this.table, speech ? "speech" : "kill", {
      label: speech ? speechLabel : gettext("A word to the pack (optional)"),
      onEnter: () => this.buttons.querySelector("button").click(),
      onEmptyChange: () => this.renderButtons(),
    });
  }

  renderSelection() {
    markSelectedSeat(this.#picker, this.selectedSeat);
    if (this.#actions.speech) this.composer.renderPhrases(this.selectedSeat);
    this.renderButtons();
  }

  createButton(label, move, { variant = "secondary", disabled = false } = {}) {
    return createElement(
      `button.${variant}`,
      { "type": "button", disabled, "data-action": move.action, "onclick": () => this.#submitMove(move) },
      label,
    );
  }

  renderButtons() {
    const { speech, direction } = this.#actions;
    if (speech && this.table.page.spoken)
      return replaceChildren(
        this.buttons,
        this.createButton(gettext("I have finished"), { action: "speech" }, { variant: "primary" }),
      );
    if (speech) {
      const isEmpty = !this.composer.text && !this.composer.claimEditor.hasAddedItems;
      return replaceChildren(
        this.buttons,
        this.createButton(gettext("Speak"), { action: "speech" }, { variant: "primary", disabled: isEmpty }),
        isEmpty && this.createButton(gettext("Say nothing"), { action: "speech" }),
      );
    }
    if (direction) return replaceChildren(this.buttons, this.#createDirectionButtons());
    return replaceChildren(
      this.buttons,
      Object.entries(this.#actions).map(([action, { targets }]) => this.#createActionButtons(action, targets)),
    );
  }

  #createActionButtons(action, targets) {
    const { view, gameState } = this.table;
    const {
      targeted,
      unselected = gettext("Choose a seat"),
      untargeted,
      variant,
    } = getButtonLabels(action, Boolean(targets));
    const values = { seat: this.selectedSeat, victim: gameState.victim, action: getActionName(view.role, action) };
    if (!targets) return this.createButton(format(untargeted, values), { action }, { variant });
    const isTargetValid = targets.includes(this.selectedSeat);
    return [
      targets.some(Boolean) &&
        this.createButton(
          format(isTargetValid ? targeted : unselected, values),
          { action, target: this.selectedSeat },
          { variant: variant ?? "primary", disabled: !isTargetValid },
        ),
      targets.includes(0) && this.createButton(format(untargeted, values), { action, target: 0 }),
    ];
  }

  #createDirectionButtons() {
    const { ownSeat, view } = this.table;
    const left = view.alive.findLast((seat) => seat < ownSeat) ?? view.alive.at(-1);
    const right = view.alive.find((seat) => seat > ownSeat) ?? view.alive[0];
    return [
      this.createButton(format(gettext("Seat %(seat)s, counting down"), { seat: left }), {
        action: "direction",
        text: "left",
      }),
      this.createButton(format(gettext("Seat %(seat)s, counting up"), { seat: right }), {
        action: "direction",
        text: "right",
      }),
    ];
  }

  /** Sends a speech that is still open, with the claims that it has so far. */
  finishSpeech() {
    if (this.#actions.speech && !this.node.disabled) this.#submitMove({ action: "speech" });
  }

  /** Unless the speaker has edited the chips, the move omits them, and the server parses the text. */
  async #submitMove(move) {
    preferences.stepsTaken = [...new Set([...preferences.stepsTaken, this.prompt.step])];
    const { text, claimEditor } = this.composer ?? {};
    const fields = this.composer ? { text } : {};
    if (claimEditor?.hasEdits) {
      this.node.disabled = true;
      await claimEditor.parseText(text);
      Object.assign(fields, claimEditor.getMoveFields());
    }
    this.sendMove({ ...fields, ...move });
  }

  sendMove(move) {
    this.node.disabled = true;
    this.table.sendMove({ turn: this.id, ...move });
  }
}
