// At a spoken table, the only element that shows secrets. It has the same size and colours for every role.

import { byId, createElement, replaceChildren } from "../../site/dom.js";
import { ROLES } from "../board.js";
import { ROLE_NAMES } from "../labels.js";
import { listPrivateFacts } from "./role.js";

const MIN_HOLD_MS = 400; // A shorter press is a tap.
const TAP_DISPLAY_MS = 6000;

export class Peek {
  #table;
  #node = byId("peek");
  #hideTimer = 0;

  /** The panel is visible while a `[data-peek]` button is held, or for TAP_DISPLAY_MS after a tap. */
  constructor(table) {
    this.#table = table;
    byId("peek-actions").append(byId("out-of-turn"));
    const isPeekEvent = ({ target }) => target.closest?.("[data-peek]");
    document.addEventListener("pointerdown", (event) => isPeekEvent(event) && this.#handlePress());
    // `detail` is 0 for a click from the keyboard or a screen reader, which has no `pointerdown`.
    document.addEventListener("click", (event) => isPeekEvent(event) && !event.detail && this.#toggleTemporarily());
    document.addEventListener("contextmenu", (event) => isPeekEvent(event) && event.preventDefault());
    document.addEventListener("visibilitychange", () => this.hide());
  }

  hide() {
    clearTimeout(this.#hideTimer);
    this.#node.hidden = true;
    replaceChildren(byId("peek-text"));
  }

  render() {
    if (this.#node.hidden) return;
    const { view, actionPanel } = this.#table;
    const facts = listPrivateFacts(this.#table).map(([, text]) => text);
    const paragraphs = actionPanel.form?.listInstructions?.() ?? [ROLES[view.role].rules];
    replaceChildren(
      byId("peek-text"),
      createElement("p", {}, [createElement("b", {}, ROLE_NAMES[view.role]), ...facts.map((fact) => ` · ${fact}`)]),
      paragraphs.filter(Boolean).map((text) => createElement("p", {}, text)),
    );
  }

  #show() {
    clearTimeout(this.#hideTimer);
    this.#node.hidden = false;
    this.#table.actionPanel.form?.handlePeek?.();
    this.render();
  }

  #toggleTemporarily(wasVisible = !this.#node.hidden) {
    if (wasVisible) return this.hide();
    this.#show();
    this.#hideTimer = setTimeout(() => this.hide(), TAP_DISPLAY_MS);
  }

  #handlePress() {
    const [wasVisible, pressedAt, listeners] = [!this.#node.hidden, performance.now(), new AbortController()];
    const handleRelease = ({ type }) => {
      listeners.abort();
      if (type === "pointerup" && performance.now() - pressedAt < MIN_HOLD_MS) this.#toggleTemporarily(wasVisible);
      else this.hide();
    };
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, handleRelease, { signal: listeners.signal });
    this.#show();
  }
}
