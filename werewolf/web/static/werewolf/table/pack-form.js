// The wolves' form in a fixed night window: the pack's chat, and a pick that can change until the window ends.

import { createElement, format, replaceChildren } from "../../site/dom.js";
import { createSeatChip } from "../events.js";
import { TurnForm } from "./turn-form.js";

export class PackForm extends TurnForm {
  #chat = createElement("ol.pack-chat", { "aria-label": gettext("Wolves only"), "tabindex": 0 });
  #summary = createElement("p.pack-summary", { role: "status" });

  constructor(table, turn) {
    super(table, turn);
    this.node.querySelector(".picker").before(this.#chat, this.#summary);
    this.selectedSeat = this.ownPick || null;
    this.renderSelection();
  }

  /** Appends the picks that arrived since the last call. */
  refresh() {
    const { gameState, seats, view } = this.table;
    const picks = gameState.events.filter((event) => event.kind === "wolf_pick" && event.day === gameState.day);
    const newPicks = picks.slice(this.#chat.childElementCount);
    this.#chat.hidden = !picks.length;
    if (!newPicks.length) return;
    for (const { seat, target, text } of newPicks) {
      const targetBadge = createElement("span.badge.wolf", {}, "→ ", target || gettext("Nobody"));
      const textNode = createElement("span.words", { lang: view.language }, text);
      this.#chat.append(createElement("li", {}, createSeatChip(seat, seats), " ", targetBadge, " ", textNode));
    }
    requestAnimationFrame(() => (this.#chat.scrollTop = this.#chat.scrollHeight));
    const target = gameState.getLeadingPick();
    this.#summary.textContent = target
      ? format(gettext("As the picks stand, the pack attacks seat %(target)s."), { target })
      : gettext("As the picks stand, the pack attacks nobody.");
    if (newPicks.some(({ seat }) => seat === view.seat)) this.renderButtons();
  }

  renderButtons() {
    const target = this.selectedSeat ?? (this.ownPick === 0 ? 0 : null);
    const hadFocus = this.buttons.contains(document.activeElement);
    const isUnchanged = target === this.ownPick;
    const pickLabel = target ? format(gettext("Attack seat %(seat)s"), { seat: target }) : gettext("Choose a seat");
    replaceChildren(
      this.buttons,
      this.createButton(
        isUnchanged ? gettext("Send to the pack") : pickLabel,
        { action: "kill", target },
        { variant: "primary", disabled: target === null || (isUnchanged && !this.composer.text) },
      ),
      this.ownPick !== 0 && this.createButton(gettext("Attack nobody"), { action: "kill", target: 0 }),
    );
    if (hadFocus) this.node.focus({ preventScroll: true });
  }

  /** The form stays enabled during the request, so that the on-screen keyboard stays open. */
  async sendMove(move) {
    if (this.isSending) return;
    this.isSending = true;
    const isAccepted = await this.table.postMove(move);
    this.isSending = false;
    if (!isAccepted) return;
    this.composer.removeSentText(move.text);
    if (!move.target) this.selectedSeat = null;
    this.renderSelection();
    this.table.render();
  }

  get hasUnsentMove() {
    return this.ownPick === undefined && !this.isSending;
  }

  get ownPick() {
    return this.table.gameState.picks.get(this.table.ownSeat);
  }
}
