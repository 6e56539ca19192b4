// The speech editor: a persisted draft, preset phrases, dictation and the editor of its claims.

import { createElement, format, replaceChildren } from "../../site/dom.js";
import { createIcon } from "../labels.js";
import { ClaimEditor } from "./claim-editor.js";
import { createOpenQuestionList } from "./open-questions.js";
import { canDictate, startDictation } from "./voice.js";

const PREVIEW_DELAY_MS = 500;
const IME_KEY_CODE = 229; // Safari fires keydown after compositionend, so `isComposing` is already false.
const coarsePointerQuery = matchMedia("(pointer: coarse)");

export class Composer {
  phrases = createElement("div.phrases", { "role": "group", "aria-label": gettext("Ready phrases") });
  claimEditor = null; // Only for a speech.
  stopDictation = null; // Set while dictation is running.
  #table;
  #action;
  #onEmptyChange;
  #previewTimer = 0;

  /** Drafts are stored by `action`, so that wolf chat never appears in a public speech. */
  constructor(table, action, { label, onEnter, onEmptyChange }) {
    this.#table = table;
    this.#action = action;
    this.#onEmptyChange = onEmptyChange;
    this.textarea = createElement(
      "textarea",
      {
        "rows": 2,
        "maxlength": table.page.maxText,
        "lang": table.view.language,
        "placeholder": label,
        "aria-label": label,
        "oninput": () => this.#handleInput(),
        "onkeydown": (event) => {
          if (
            event.key !== "Enter" ||
            event.shiftKey ||
            event.isComposing ||
            event.keyCode === IME_KEY_CODE ||
            coarsePointerQuery.matches
          )
            return;
          event.preventDefault();
          onEnter();
        },
      },
      table.storage.drafts[action] ?? "",
    );
    if (action === "speech") this.claimEditor = new ClaimEditor(table, onEmptyChange);
    this.node = createElement(
      "div.composer",
      {},
      action === "speech" && createOpenQuestionList(table, (phrase) => this.#createPhraseButton(phrase)),
      createElement("div.composer-box", {}, this.textarea, canDictate && this.#createDictationButton()),
      this.claimEditor?.node,
    );
    this.claimEditor?.parseText(this.text);
  }

  get text() {
    return this.textarea.value.trim();
  }

  /** Renders phrases about `seat`. If `seat` is null, renders own checks and protections, then role claims. */
  renderPhrases(seat) {
    const { page, gameState } = this.#table;
    const { about_me: selfPhrases, about_seat: seatPhrases } = page.phrases;
    const createPhraseButton = this.#createPhraseButton.bind(this);
    const checkPhrases = [...gameState.checks]
      .reverse()
      .map(([checkedSeat, wolf]) => format(wolf ? seatPhrases.wolf : seatPhrases.good, { seat: checkedSeat }));
    const protectionPhrases = gameState.protections
      .filter(({ target }) => target)
      .reverse()
      .map(({ target }) => format(seatPhrases.protected, { seat: target }));
    replaceChildren(
      this.phrases,
      seat
        ? Object.values(seatPhrases).map((phrase) => createPhraseButton(format(phrase, { seat })))
        : [
            [...checkPhrases, ...new Set(protectionPhrases)].map((phrase) => createPhraseButton(phrase, "secret")),
            Object.values(selfPhrases).map((phrase) => createPhraseButton(phrase)),
          ],
    );
    this.phrases.scrollLeft = 0;
  }

  /** Removes `text` from the start of the editor. Anything typed while it was being sent remains. */
  removeSentText(text) {
    if (!this.text.startsWith(text)) return;
    this.textarea.value = this.text.slice(text.length);
    this.#handleInput();
  }

  #createPhraseButton(phrase, className = "") {
    return createElement(
      `button.secondary.small.${className}`,
      { type: "button", lang: this.#table.view.language, onclick: () => this.#appendText(phrase) },
      phrase,
    );
  }

  #appendText(addition) {
    const separator = this.text && this.#table.view.language !== "zh" ? " " : "";
    const combined = this.text + separator + addition;
    if (combined.length > this.textarea.maxLength) return;
    this.textarea.value = combined;
    this.textarea.scrollTop = this.textarea.scrollHeight;
    this.textarea.dispatchEvent(new Event("input"));
  }

  #handleInput() {
    const wasEmpty = !this.#table.storage.drafts[this.#action]?.trim();
    this.#table.saveDraft(this.#action, this.textarea.value);
    // Only when emptiness changes: clicking Speak commits an IME composition, and re-rendering the button then would
    // drop the click.
    if (wasEmpty !== !this.text) this.#onEmptyChange();
    this.#table.requestExtension();
    clearTimeout(this.#previewTimer);
    this.#previewTimer = setTimeout(() => this.claimEditor?.parseText(this.text), PREVIEW_DELAY_MS);
  }

  #createDictationButton() {
    const button = createElement(
      "button.quiet.icon-button",
      { "type": "button", "aria-label": gettext("Dictate"), "aria-pressed": false },
      createIcon("microphone"),
    );
    button.onclick = () => {
      if (this.stopDictation) return this.stopDictation();
      button.ariaPressed = "true";
      this.#table.showError("");
      this.#table.requestExtension();
      this.stopDictation = startDictation(this.#table.view.language, {
        continuous: this.#table.page.spoken,
        onText: (addition) => this.node.isConnected && this.#appendText(addition),
        onError: (message) => this.#table.showError(message),
        onEnd: () => {
          this.stopDictation = null;
          button.ariaPressed = "false";
        },
      });
    };
    return button;
  }
}
