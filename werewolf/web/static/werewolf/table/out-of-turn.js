// The day actions that are played out of turn, such as a duel: their buttons and the confirmation dialog.

import { byId, createElement, format, replaceChildren } from "../../site/dom.js";
import { ROLES } from "../board.js";
import { formatSeatName, getActionName, getDisplayName } from "../labels.js";
import { createSeatPicker, markSelectedSeat } from "./seat-picker.js";

/** Returns the button's `label`, the dialog's `description`, and the `targeted` template for its confirm button. */
function getActionText(role, action, hasTargets) {
  if (action === "self_destruct") {
    return {
      label: gettext("Self-destruct"),
      description: hasTargets
        ? gettext(
            "You reveal your role and leave the game, taking the seat that you choose with you. The day ends with no vote.",
          )
        : gettext("You reveal that you are a wolf and leave the game. The day ends with no vote."),
      targeted: gettext("Self-destruct and take seat %(seat)s"),
    };
  }
  if (action === "duel") {
    return {
      label: getActionName(role, action),
      description: gettext(
        "You reveal that you are the knight. If the seat is a wolf, it dies and night falls. If it is not, you die. You can duel only once.",
      ),
      targeted: gettext("Duel seat %(seat)s"),
    };
  }
  return {
    label: getActionName(role, action),
    description: ROLES[role].rules,
    targeted: gettext("%(action)s: seat %(seat)s"),
  };
}

export class OutOfTurnControls {
  #table;
  #renderedOffers = "";

  constructor(table) {
    this.#table = table;
  }

  render() {
    const offers = this.#getOffers();
    if (JSON.stringify(offers) === this.#renderedOffers) return;
    this.#renderedOffers = JSON.stringify(offers);
    if (byId("out-of-turn-dialog").open) {
      byId("out-of-turn-dialog").close();
      this.#table.showError(gettext("The game has moved on, so your action was not sent."));
    }
    replaceChildren(
      byId("out-of-turn"),
      offers.map(([action, { targets }]) =>
        createElement(
          "button.danger.small.secret",
          { "type": "button", "aria-haspopup": "dialog", "onclick": () => this.#openDialog(action, targets) },
          getActionText(this.#table.view.role, action, Boolean(targets)).label,
        ),
      ),
    );
  }

  /** Returns no offers until playback has reached the server's current round of speeches. */
  #getOffers() {
    const { view, gameState, playback } = this.#table;
    const isCurrentRound = !playback.hasPendingEvents || (gameState.phase === view.phase && gameState.day === view.day);
    return isCurrentRound ? Object.entries(view.out_of_turn ?? {}).filter(([action]) => action !== "kill") : [];
  }

  #openDialog(action, targets) {
    const { view, seats } = this.#table;
    const { label, description, targeted } = getActionText(view.role, action, Boolean(targets));
    const confirmButton = byId("confirm-out-of-turn");
    const targetSeats = targets?.filter(Boolean) ?? [];
    let target = null;
    const selectTarget = (seat) => {
      target = seat ?? (targets?.includes(0) ? 0 : null);
      markSelectedSeat(picker, seat);
      confirmButton.disabled = Boolean(targets) && target === null;
      const untargetedLabel = confirmButton.disabled ? gettext("Choose a seat") : label;
      replaceChildren(confirmButton, seat ? format(targeted, { action: label, seat }) : untargetedLabel);
      replaceChildren(byId("out-of-turn-target"), seat && `${formatSeatName(seat)} · ${getDisplayName(seats[seat])}`);
    };
    const picker = createSeatPicker(targetSeats, (seat) => selectTarget(seat === target ? null : seat));
    replaceChildren(byId("out-of-turn-title"), label);
    replaceChildren(byId("out-of-turn-description"), description);
    replaceChildren(byId("out-of-turn-picker"), targetSeats.length > 0 && picker).hidden = !targetSeats.length;
    byId("out-of-turn-target").hidden = !targetSeats.length;
    confirmButton.onclick = () => this.#submitMove({ action, ...(targets && { target }) });
    selectTarget(null);
    byId("out-of-turn-dialog").showModal();
  }

  /** On success, skips the speeches still queued for playback, so that the action's result is displayed next. */
  async #submitMove(move) {
    const table = this.#table;
    const lastEventNumber = table.view.n;
    if (!(await table.postMove(move))) return;
    table.playback.enqueueEvents([], lastEventNumber);
    table.render();
  }
}
