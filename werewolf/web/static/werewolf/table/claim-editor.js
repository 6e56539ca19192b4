// The chips for the claims and questions of a speech. They are parsed from the text, and the speaker can edit them.

import { callApi } from "../../site/api.js";
import { createElement, format, replaceChildren } from "../../site/dom.js";
import { describeAnnotation } from "../events.js";
import { openClaimDialog } from "./claim-dialog.js";

const MAX_ITEMS = 30; // The server's limit, for claims and for questions.

const getItemKey = ({ kind, topic, role, target, wolf, about }) => [kind, topic, role, target, wolf, about].join();

export class ClaimEditor {
  node = createElement("div.claim-preview", { "role": "group", "aria-label": gettext("The table will hear:") });
  #table;
  #onChange;
  #edits; // `removedKeys` apply to parsed items, also after the text has changed.
  #parsedItems = [];
  #parsedText = "";
  #latestText = "";

  constructor(table, onChange) {
    this.#table = table;
    this.#onChange = onChange;
    const [turn, { claimEdits }] = [table.turn.id, table.storage];
    this.#edits = claimEdits?.turn === turn ? claimEdits : { turn, removedKeys: [], addedItems: [] };
    this.#render();
  }

  get hasEdits() {
    return this.#edits.removedKeys.length + this.#edits.addedItems.length > 0;
  }

  get hasAddedItems() {
    return this.#edits.addedItems.length > 0;
  }

  /** If the request fails, the chips of the previous text remain. */
  async parseText(text) {
    const { page, ownSeat } = this.#table;
    this.#latestText = text;
    if (text === this.#parsedText) return;
    const response = text
      ? navigator.onLine &&
        (await callApi(page.urls.claims, { text, seat: ownSeat, game: page.game }).catch(() => null))
      : { claims: [], questions: [] };
    if (!response || text !== this.#latestText) return;
    this.#parsedText = text;
    this.#parsedItems = [...response.claims, ...response.questions];
    this.#render();
  }

  /** Returns the `claims` and `questions` of a move. */
  getMoveFields() {
    const items = this.#listItems();
    const selectItems = (field) => items.filter((item) => field in item).slice(0, MAX_ITEMS);
    return { claims: selectItems("kind"), questions: selectItems("topic") };
  }

  #listItems() {
    const { removedKeys, addedItems } = this.#edits;
    const items = [...this.#parsedItems.filter((item) => !removedKeys.includes(getItemKey(item))), ...addedItems];
    return [...new Map(items.map((item) => [getItemKey(item), item])).values()];
  }

  /** Either argument may be null. */
  #replaceItem(oldItem, newItem) {
    const oldKey = oldItem && getItemKey(oldItem);
    const { turn, removedKeys, addedItems } = this.#edits;
    const isParsed = this.#parsedItems.some((item) => getItemKey(item) === oldKey);
    this.#edits = this.#table.storage.claimEdits = {
      turn,
      removedKeys: isParsed ? [...removedKeys, oldKey] : removedKeys,
      addedItems: [...addedItems.filter((item) => getItemKey(item) !== oldKey), newItem].filter(Boolean),
    };
    this.#table.requestExtension();
    this.#render();
    this.node.lastChild.focus({ preventScroll: true });
    this.#onChange();
  }

  #editItem(item) {
    this.#table.requestExtension();
    openClaimDialog(this.#table, item, (newItem) => this.#replaceItem(item, newItem));
  }

  #createChip(item) {
    const [tone, label] = describeAnnotation(item);
    const removeLabel = format(gettext("Remove: %(claim)s"), { claim: label });
    return createElement(
      "span.claim-chip",
      {},
      createElement(`button.badge.${tone}`, { type: "button", onclick: () => this.#editItem(item) }, label),
      createElement(
        "button.quiet",
        { "type": "button", "aria-label": removeLabel, "onclick": () => this.#replaceItem(item, null) },
        "×",
      ),
    );
  }

  #render() {
    const chips = this.#listItems().map((item) => this.#createChip(item));
    replaceChildren(
      this.node,
      (chips.length > 0 || this.#parsedText !== "") && createElement("span", {}, gettext("The table will hear:")),
      chips.length || !this.#parsedText ? chips : createElement("span", {}, gettext("no claims")),
      createElement(
        "button.quiet.small.add-claim",
        { "type": "button", "aria-haspopup": "dialog", "onclick": () => this.#editItem(null) },
        gettext("+ Claim or question"),
      ),
    );
  }
}
