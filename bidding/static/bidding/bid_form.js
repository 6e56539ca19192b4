// The form in which the player chooses a bid.

import { byId, format } from "../site/dom.js";

// The delay before a forced bid is submitted automatically, so that the player can read the previous result.
const FORCED_BID_DELAY_MS = 3000;
// A bot replies immediately, so the second tap of a double tap could otherwise submit the next round.
const DOUBLE_TAP_GUARD_MS = 500;

export class BidForm {
  #form = byId("bid-form");
  #amount = byId("amount");
  #slider = byId("slider");
  #round = -1;
  #isForced = false;
  #autoSubmitTimer = 0;
  #usesTouch = false;

  /** Calls `onBid(round, bid)` when the form is submitted. */
  constructor(onBid) {
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      onBid(this.#round, this.#amount.valueAsNumber);
    });
    this.#slider.addEventListener("input", () => this.#setBid(this.#slider.valueAsNumber));
    this.#amount.addEventListener("input", () => this.#updateButtonLabel());
    this.#amount.addEventListener("focus", () => this.#amount.select());
    for (const button of this.#form.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.#setBid(this.#slider.valueAsNumber + Number(button.dataset.step)));
    }
    addEventListener("pointerdown", (event) => (this.#usesTouch = event.pointerType !== "mouse"));
  }

  open(view, pool) {
    this.#form.hidden = this.#form.inert = false;
    if (this.#round === view.round) return;
    const roundsLeft = view.total_rounds - view.round;
    const minBid = roundsLeft === 1 ? pool : 0;
    this.#round = view.round;
    this.#isForced = minBid === pool;
    this.#form.classList.toggle("forced", this.#isForced);
    for (const input of [this.#amount, this.#slider]) Object.assign(input, { min: minBid, max: pool });
    this.#setBid(Math.floor(pool / roundsLeft));
    // On a phone, focus in the field would open the on-screen keyboard over the scoreboard.
    if (view.round && !this.#usesTouch) this.#amount.focus({ preventScroll: true });
    byId("submit-bid").disabled = true;
    setTimeout(() => (byId("submit-bid").disabled = false), view.round ? DOUBLE_TAP_GUARD_MS : 0);
    clearTimeout(this.#autoSubmitTimer);
    const delay = Math.min(FORCED_BID_DELAY_MS, (view.max_think_seconds * 1000) / 3);
    if (this.#isForced) this.#autoSubmitTimer = setTimeout(() => this.#form.requestSubmit(), delay);
  }

  /** Unless `hide` is set, the form stays visible but inert, which avoids a layout shift between rounds. */
  close({ hide }) {
    clearTimeout(this.#autoSubmitTimer);
    this.#form.inert = true;
    if (hide) this.#form.hidden = true;
  }

  #setBid(bid) {
    this.#slider.value = bid; // The range input clamps the value.
    this.#amount.value = this.#slider.value;
    this.#updateButtonLabel();
  }

  #updateButtonLabel() {
    if (this.#amount.validity.valid) this.#slider.value = this.#amount.value;
    const bid = this.#amount.validity.valid ? this.#amount.valueAsNumber : "…";
    const text = this.#isForced ? gettext("All in with %(bid)s") : gettext("Seal a bid of %(bid)s");
    byId("submit-bid").textContent = format(text, { bid });
  }
}
