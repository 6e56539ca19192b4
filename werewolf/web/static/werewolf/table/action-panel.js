// The panel below the current event: the turn form, or the waiting-room, away, eliminated or game-over section.

import { callApi } from "../../site/api.js";
import { byId, format, replaceChildren } from "../../site/dom.js";
import { listRolesIn, ROLES, SEATS } from "../board.js";
import { formatSeatList, ROLE_NAMES } from "../labels.js";
import { createAnnouncementCard, showCard } from "./current-event.js";
import { playTurnAlert } from "./notifications.js";
import { PackForm } from "./pack-form.js";
import { SecretPickForm } from "./secret-pick.js";
import { TurnForm } from "./turn-form.js";

const DEADLINE_TOLERANCE_MS = 1000;

function getWaitingText({ view, turn, playback, gameState, ownSeat, queuedEventCount }) {
  if (view.status !== "running") return "";
  if (playback.hasPendingEvents) return turn && queuedEventCount <= 1 ? gettext("Your turn is next") : "";
  if (view.window_ends_at)
    return gameState.isNight
      ? gettext("The night roles are choosing…")
      : gettext("The game goes on when the clock runs out.");
  const seats = view.waiting_for;
  if (gameState.isNight) return gettext("Waiting for dawn…");
  if (view.phase === "day-vote" && gameState.disenfranchised.has(ownSeat))
    return gettext("You have no vote. Waiting for the others…");
  if (seats.length === 1) return format(gettext("Waiting for seat %(seat)s…"), { seat: formatSeatList(seats) });
  return gettext("Waiting for the others…");
}

export class ActionPanel {
  form = null;
  #table;
  #isFormRevealed = false;
  #reminderSent = false;
  #gameOverRendered = false;
  #wasShotDenied = false;
  #deadline = NaN;

  constructor(table) {
    this.#table = table;
  }

  /** True while secrets are concealed and the form, which would reveal the role, has not been opened. */
  get isFormMasked() {
    return Boolean(this.form?.prompt.secret && this.#table.concealed && !this.#isFormRevealed);
  }

  maskForm() {
    this.#isFormRevealed = false;
  }

  revealForm() {
    this.#isFormRevealed = true;
    this.#table.render();
    this.form.node.focus();
  }

  render() {
    const table = this.#table;
    const { view, gameState, playback, ownSeat } = table;
    const formCreated = this.#syncTurnForm();
    this.form?.refresh();
    this.#wasShotDenied ||= Boolean(
      view.turn?.actions.hunter && !table.turn && listRolesIn("shooter").includes(view.role),
    );
    const isRunning = view.status === "running";
    const isDead = gameState.deathCauses.has(ownSeat);
    const visibilityById = {
      "turn": this.form && !this.isFormMasked,
      "turn-mask": this.isFormMasked,
      "waiting-room": view.status === "waiting", // Only the shared screen opens a waiting table.
      "away": isRunning && view.away && !view.spoken && !isDead && !table.isSkippingToEnd,
      "eliminated-notice":
        isDead &&
        !table.turn &&
        (isRunning || playback.hasPendingEvents) &&
        !gameState.isOver &&
        !table.isSkippingToEnd,
      "no-shot": this.#wasShotDenied,
      "skip": !isRunning || view.alive.every((seat) => table.seats[seat].personality),
      "ending": gameState.isOver || table.isAbortShown,
    };
    for (const [id, isVisible] of Object.entries(visibilityById)) byId(id).hidden = !isVisible;
    byId("scene").classList.toggle("my-turn", Boolean(this.form));
    byId("status").textContent = this.form ? "" : getWaitingText(table);
    if (visibilityById["waiting-room"]) this.#renderWaitingRoom();
    if (table.isAbortShown)
      showCard(
        createAnnouncementCard({
          tone: "info",
          icon: "flag",
          sentence: byId("abort-reason")?.textContent || view.abort_reason || gettext("The game was called off."),
        }),
      );
    if (visibilityById.ending && !this.#gameOverRendered) this.#renderGameOver();
    if (formCreated) queueMicrotask(() => this.#focusTurnForm()); // Deferred until the rest of the page has rendered.
  }

  /** Alerts the player once per turn, when `turn.nudge` has passed. */
  remindIfDue() {
    const nudge = this.form && !this.#table.view.spoken && this.#table.turn?.nudge;
    if (!nudge || this.#reminderSent || new Date(nudge) > this.#table.socket.now()) return;
    this.#reminderSent = true;
    this.#table.announceText(gettext("The table is waiting for you."));
    if (!this.form.node.contains(document.activeElement) || document.hidden) playTurnAlert();
  }

  /** Removes a stale form, and creates one once playback has caught up. Returns true if it created a form. */
  #syncTurnForm() {
    const { turn, playback } = this.#table;
    if (this.form && this.form.id !== turn?.id) {
      if (this.form.node.contains(document.activeElement)) byId("current-event").focus({ preventScroll: true });
      if (this.form.hasUnsentMove && this.#deadline <= this.#table.socket.now() + DEADLINE_TOLERANCE_MS) {
        this.#table.showError(gettext("Your time ran out, and your turn was passed."));
      }
      this.form.composer?.stopDictation?.();
      byId("claim-dialog").close();
      this.form = null;
      replaceChildren(byId("turn"));
      scrollTo({ top: 0 });
    }
    this.#deadline = Date.parse(turn?.deadline);
    if (this.form || !turn || playback.hasPendingEvents) return false;
    const FormClass = turn.isSecretPick ? SecretPickForm : turn.isRepeatable ? PackForm : TurnForm;
    this.form = new FormClass(this.#table, turn);
    this.#isFormRevealed = this.#reminderSent = false;
    replaceChildren(byId("turn"), this.form.node);
    return true;
  }

  #focusTurnForm() {
    if (!this.form) return;
    this.#table.announceText(
      this.isFormMasked ? gettext("Your turn") : `${gettext("Your turn")}: ${this.form.prompt.title}`,
    );
    if (document.activeElement.matches("textarea, dialog[open] *")) return;
    (this.isFormMasked ? byId("reveal-form") : this.form.node).focus({ preventScroll: true });
    byId("action-panel").scrollIntoView({ block: "nearest" });
  }

  #renderWaitingRoom() {
    const count = SEATS.length - Object.keys(this.#table.seats).length;
    const sentence = format(ngettext("%(count)s seat is still open", "%(count)s seats are still open", count), {
      count,
    });
    showCard(createAnnouncementCard({ tone: "info", icon: "moon", sentence }));
  }

  async #renderGameOver() {
    const { view, gameState, page } = this.#table;
    this.#gameOverRendered = true;
    const side = ROLES[view.role]?.side;
    const resultTemplate =
      view.winner === side ? gettext("You won. Your role: %(role)s.") : gettext("You lost. Your role: %(role)s.");
    replaceChildren(
      byId("game-result"),
      view.winner && view.role && format(resultTemplate, { role: ROLE_NAMES[view.role] }),
    );
    byId("after-game").hidden = !gameState.events.length;
    for (const node of document.querySelectorAll("#coach, #best-player-vote, #review"))
      node.hidden = view.status !== "finished";
    const ratingChange = view.rated && view.winner && view.seat && (await callApi(page.urls.rating).catch(() => null));
    if (ratingChange?.rating != null)
      replaceChildren(
        byId("rating"),
        format(gettext("Your all-time rating is now %(rating)s (%(gain)s)."), ratingChange),
      );
  }
}
