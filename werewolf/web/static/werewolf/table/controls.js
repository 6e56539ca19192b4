// Event handlers for the table page's static buttons, dialogs and settings.

import { byId, createElement } from "../../site/dom.js";
import { renderCurrentEvent } from "./current-event.js";
import { unlockChime } from "./notifications.js";
import { openRoleCard } from "./role.js";
import { preferences } from "./storage.js";
import { canNarrate, stopNarration, unlockNarration } from "./voice.js";

function bindSettings(table) {
  for (const input of document.querySelectorAll("[data-preference]")) {
    const name = input.dataset.preference;
    const property = input.type === "checkbox" ? "checked" : "value";
    input[property] = preferences[name];
    input.onchange = () => {
      preferences[name] = input[property];
      if (name === "hints") preferences.stepsTaken = [];
      stopNarration();
    };
  }
  byId("narration").hidden = !canNarrate;
  byId("conceal").ariaPressed = String(preferences.concealed);
  byId("conceal").onclick = () => {
    preferences.concealed = !preferences.concealed;
    byId("conceal").ariaPressed = String(preferences.concealed);
    table.actionPanel.maskForm();
    renderCurrentEvent(table);
    table.render();
  };
}

/** `change` follows the click that enables a preference, and is part of the same gesture. */
function bindAudioUnlock() {
  const unlockAudio = () => {
    if (preferences.chime) unlockChime();
    if (preferences.narrate) unlockNarration();
  };
  for (const type of ["click", "change"]) document.addEventListener(type, unlockAudio);
}

/** Keeps the screen on, since people look at each other for most of a spoken game. It needs HTTPS or localhost. */
function keepScreenAwake() {
  const requestLock = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", requestLock);
  requestLock();
}

function bindDialogs(table) {
  for (const button of document.querySelectorAll("[data-opens]")) {
    button.onclick = () => {
      button.closest("dialog")?.close();
      byId(button.dataset.opens).showModal();
    };
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.onclick = ({ target, offsetX, offsetY }) => {
      const isBackdropClick =
        offsetX < 0 || offsetY < 0 || offsetX > dialog.offsetWidth || offsetY > dialog.offsetHeight;
      if (target === dialog && isBackdropClick) dialog.close();
    };
  }
  byId("role-dialog").onclose = () => {
    if (table.gameState.latestEvent?.kind === "role") table.playback.skipEvent();
    else renderCurrentEvent(table);
    table.skipPlaybackIfUrgent();
    table.render();
  };
}

/** Returns click handlers by element id. Some elements exist only for the host or for a seat. */
function createClickHandlers(table) {
  return {
    "next": () => table.playback.skipEvent(),
    "pause": () => table.playback.togglePause(),
    "skip-to-latest": () => table.skipToLatest(),
    "reveal-form": () => table.actionPanel.revealForm(),
    "my-role": () => table.peek || openRoleCard(table, !table.concealed),
    "reclaim-seat": () => table.postMove({ action: "alive" }),
    "pause-game": () => table.postAction("pause"),
    "resume-game": () => table.postAction("resume"),
    "confirm-leave": async () => (await table.postAction("leave")) && location.assign(table.page.urls.league),
    "skip": async () => {
      table.isSkippingToEnd = table.view.status !== "running" || (await table.postAction("skip"));
      if (table.isSkippingToEnd) table.skipToLatest();
    },
    "send-review": async () => {
      const text = byId("review-text").value.trim();
      if (text && (await table.postMove({ action: "review", text }))) {
        byId("review").replaceWith(
          createElement(
            "p",
            { id: "review", role: "status" },
            gettext("Thank you. Your words are in the game's review."),
          ),
        );
      }
    },
  };
}

export function bindControls(table) {
  bindSettings(table);
  bindDialogs(table);
  bindAudioUnlock();
  if (table.page.spoken) {
    keepScreenAwake();
    // This replaces the "I am back" panel, which would identify the seats that have missed night turns.
    document.addEventListener("click", () => table.view?.away && table.socket.send({ action: "alive" }), true);
  }
  for (const [id, handler] of Object.entries(createClickHandlers(table))) byId(id)?.addEventListener("click", handler);
}
