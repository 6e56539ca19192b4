// The table page's controller. `view` is the latest server view; `gameState` covers only the events displayed so far.

import { callApi } from "../../site/api.js";
import { byId, createElement, replaceChildren } from "../../site/dom.js";
import { TableSocket } from "../../site/socket.js";
import { SEATS } from "../board.js";
import { describeEvent, getScreenReaderText } from "../events.js";
import { GameState, isSecretEvent } from "../game-state.js";
import { createIcon, formatDayName, PHASE_NAMES } from "../labels.js";
import { SeatRing } from "../seat-ring.js";
import { ActionPanel } from "./action-panel.js";
import { renderCurrentEvent, renderSpeakingOrder } from "./current-event.js";
import { explainEvent } from "./guide.js";
import { playTurnAlert, updateDocumentTitle } from "./notifications.js";
import { OutOfTurnControls } from "./out-of-turn.js";
import { Peek } from "./peek.js";
import { estimateReadingMs, getDisplayDurationMs, PlaybackQueue } from "./playback.js";
import { openRoleCard, renderPrivateInfo } from "./role.js";
import { isPickExpected } from "./secret-pick.js";
import { createGuessTags, Sidebar } from "./sidebar.js";
import { createTableStorage, preferences } from "./storage.js";
import { canNarrate, narrateText } from "./voice.js";

const ALIVE_INTERVAL_MS = 5000;
const FIRST_VIEW_WAIT_MS = 600;
const RETRY_DELAY_MS = 3000;
const ERROR_DISPLAY_MS = 10_000;
const MAX_ANNOUNCEMENTS = 5;
const URGENT_TURN_SECONDS = 30;
const URGENT_WINDOW_SECONDS = 10;
// At a spoken table, playback may run into a window until this many seconds of it remain.
const MIN_PICK_SECONDS = 30;
// A spoken speech is sent this long before its deadline, because a timeout would discard its claims.
const SPEECH_MARGIN_SECONDS = 3;
const EXPIRED_TURN_CODES = ["stale_turn", "no_turn", "game_over"];
const WAS_SEATED_FRAGMENT = "#was-seated";
const indexSeatsByNumber = (seats) =>
  Object.fromEntries(seats.filter((seat) => seat.name).map((seat) => [seat.number, seat]));

export class Table {
  view = null;
  gameState = new GameState();
  isSkippingToEnd = false; // Set by the "Skip to the end" button.
  #daybreakInserted = false;
  #aliveSentAt = 0;
  #sentMoveDeadline = NaN;
  #errorTimer = 0;
  #viewQueue = Promise.resolve(); // Serializes view handling, which may await a roster request.

  constructor(page) {
    this.page = page;
    this.seats = indexSeatsByNumber(page.seats);
    this.storage = createTableStorage(page.game, page.player);
    this.peek = byId("peek") && new Peek(this);
    this.sidebar = new Sidebar(this);
    this.actionPanel = new ActionPanel(this);
    this.outOfTurnControls = new OutOfTurnControls(this);
    this.seatRing = new SeatRing(byId("scene"), (seat) =>
      this.actionPanel.form?.canSelectSeat(seat)
        ? this.actionPanel.form.toggleSeat(seat)
        : this.sidebar.openSeatDialog(seat),
    );
    this.playback = new PlaybackQueue(
      (event, instant) => this.#showEvent(event, instant),
      () => this.render(),
    );
    // Decoding the portraits would delay the first view, which is usually about to arrive.
    setTimeout(() => this.view || this.seatRing.render(this.seats, this.gameState), FIRST_VIEW_WAIT_MS);
    this.socket = new TableSocket(page.urls.socket)
      .on("view", (view) => (this.#viewQueue = this.#viewQueue.then(() => this.#handleView(view)).catch(reportError)))
      .on("ack", ({ action }) => this.saveDraft(action, ""))
      .on("rejected", (error) => this.#handleError(error))
      .on("status", (status) => this.#handleConnectionStatus(status))
      .on("reset", () => this.#reloadPage());
    setInterval(() => this.#handleTick(), 1000);
    byId("sign-in-notice").hidden = Boolean(page.player) || location.hash !== WAS_SEATED_FRAGMENT;
    if (page.player && location.hash === WAS_SEATED_FRAGMENT) history.replaceState(null, "", location.pathname);
  }

  get ownSeat() {
    return this.view?.seat;
  }

  /**
   * The turn that needs a form, or null. The server itself ends a `hunter` turn that has no target. In the pack's window
   * the `kill` turns and the picks between them are one turn, with `isRepeatable`. In a spoken table's window it has
   * `isSecretPick`, and is independent of the role.
   */
  get turn() {
    if (!this.view) return null;
    const { turn, window_ends_at: windowEndsAt, out_of_turn: outOfTurn, day } = this.view;
    if (windowEndsAt && this.peek)
      return isPickExpected(this) ? { id: `pick-${windowEndsAt}`, deadline: windowEndsAt, isSecretPick: true } : null;
    const kill = windowEndsAt && (turn?.actions.kill ?? outOfTurn?.kill);
    if (kill) return { id: `pack-${day}`, actions: { kill }, deadline: windowEndsAt, isRepeatable: true };
    return turn?.actions.hunter?.targets.length === 1 ? null : turn;
  }

  get concealed() {
    return Boolean(this.peek || preferences.concealed || byId("role-dialog").open) && !this.gameState.isOver;
  }

  /** Secret events do not count while they are concealed. */
  get queuedEventCount() {
    return this.playback.queue.filter((event) => !(this.concealed && isSecretEvent(event))).length;
  }

  get isNarrationEnabled() {
    return preferences.narrate;
  }

  /** True for a person's speech at a spoken table, which the room has heard already. */
  wasSpokenAloud(event) {
    return this.page.spoken && event.kind === "speech" && this.seats[event.seat].kind === "person";
  }

  /** Narrates `text`, if narration is on. `options` may give a speech's `language` and `seat`. */
  narrateSentence(text, options) {
    if (this.isNarrationEnabled && canNarrate && preferences.speed !== "instant")
      narrateText(text, { language: document.documentElement.lang, speed: Number(preferences.speed), ...options });
  }

  /** Returns the number up to which events are applied without playback. `events` have just arrived. */
  getLastSkippedNumber(events) {
    const isCancelled = this.view.status === "aborted" && events.at(-1)?.kind !== "game_over";
    return this.isSkippingToEnd || isCancelled ? Infinity : this.storage.shown;
  }

  /** True if the game was aborted and playback has finished. */
  get isAbortShown() {
    return this.view.status === "aborted" && !this.gameState.isOver && !this.playback.hasPendingEvents;
  }

  /** Sends a move that has a `turn`. The socket resends it until it is acknowledged or rejected. */
  sendMove(move) {
    this.showError("");
    this.#sentMoveDeadline = Date.parse(this.turn?.deadline);
    this.socket.send(move);
  }

  /** Sends a move that has no `turn`. A delayed resend could apply it in another phase, so a failure is shown instead. */
  postMove(move) {
    return this.postAction("actions", move);
  }

  skipToLatest() {
    this.playback.skipToLatest();
    renderCurrentEvent(this);
    this.render();
  }

  /** A window cannot be extended, so a turn in one does not wait for playback. */
  skipPlaybackIfUrgent() {
    const { window_ends_at: windowEndsAt } = this.view;
    if (!windowEndsAt || !this.turn || !this.playback.hasPendingEvents || byId("role-dialog").open) return;
    if (!this.peek || this.#getSecondsUntil(windowEndsAt) <= MIN_PICK_SECONDS) this.skipToLatest();
  }

  /** POSTs `body` to this game's `endpoint`. Resolves to true on success; otherwise shows the error. */
  postAction(endpoint, body = {}) {
    this.showError("");
    return callApi(`${this.page.urls.game}${endpoint}/`, body).then(
      () => true,
      (error) => Boolean(this.showError(error.message)),
    );
  }

  /** Sends `alive`, at most once per ALIVE_INTERVAL_MS, to extend the turn's deadline. */
  requestExtension() {
    if (this.view?.paused_until) return;
    if (this.page.spoken && !this.playback.isPlaying) return; // A spoken speech has a fixed time limit.
    if (!this.turn || this.view.window_ends_at || Date.now() - this.#aliveSentAt < ALIVE_INTERVAL_MS) return;
    this.#aliveSentAt = Date.now();
    this.socket.send({ action: "alive" });
  }

  saveDraft(action, text) {
    this.storage.drafts = { ...this.storage.drafts, [action]: text };
  }

  /** Shows `text` until the next move, or for ERROR_DISPLAY_MS. In a hidden tab it stays until it has been visible. */
  showError(text) {
    const node = replaceChildren(byId("error-message"), text);
    node.hidden = !text;
    clearTimeout(this.#errorTimer);
    if (!text) return;
    node.scrollIntoView({ block: "nearest" });
    const wasHidden = document.hidden;
    this.#errorTimer = setTimeout(() => this.showError(wasHidden ? text : ""), ERROR_DISPLAY_MS);
  }

  announceText(text) {
    const region = byId("announcer");
    region.append(createElement("p", {}, text));
    if (region.childElementCount > MAX_ANNOUNCEMENTS) region.firstChild.remove();
  }

  render() {
    const { gameState, view, playback } = this;
    if (!view) return;
    document.body.classList.toggle("concealed", this.concealed);
    if (view.status === "running" && !playback.hasPendingEvents) this.#recordUnannouncedDeaths();
    this.actionPanel.render();
    this.outOfTurnControls.render();
    const { form } = this.actionPanel;
    const isSelecting = form && !this.actionPanel.isFormMasked && !form.node.disabled;
    const speaker = this.#getCurrentSpeaker();
    this.seatRing.render(this.seats, gameState, {
      ownSeat: this.ownSeat,
      activeSeats: [speaker],
      targets: isSelecting ? form.targets : null,
      selectedSeat: isSelecting ? form.selectedSeat : null,
      concealed: this.concealed,
      getExtraTags: (seat) => createGuessTags(this, seat),
    });
    renderSpeakingOrder(this, speaker);
    renderPrivateInfo(this);
    this.peek?.render();
    this.sidebar.render();
    this.#renderPhase();
    this.#renderClock();
    this.#renderHostPause();
    byId("pace").hidden =
      Boolean(form) || view.status === "waiting" || (view.status !== "running" && !playback.hasPendingEvents);
    byId("next").disabled = !playback.hasPendingEvents;
    byId("skip-to-latest").disabled = !this.queuedEventCount;
    byId("pause").ariaPressed = String(playback.paused);
  }

  /** If the reloaded page finds the user signed out, the fragment makes it offer a sign-in link. */
  #reloadPage() {
    if (this.ownSeat) history.replaceState(null, "", WAS_SEATED_FRAGMENT);
    location.reload();
  }

  async #handleView(view) {
    const previousView = this.view;
    // Joining or signing out in another tab changes the viewer, and with it the event sequence.
    if (previousView && previousView.seat !== view.seat) return this.#reloadPage();
    if (view.board.id !== this.page.board.id) return location.reload(); // A waiting table can change its board.
    // `abort_reason` is in the game's language; the server renders it in the page's.
    if (view.abort_reason && !byId("abort-reason") && !document.documentElement.lang.startsWith(view.language))
      return location.reload();
    if (!["waiting", "running"].includes(view.status) && !this.socket.hasPendingMoves) this.socket.close();
    if (view.roster !== (previousView ?? this.page).roster) await this.#fetchSeats();
    const previousTurn = this.turn;
    this.view = view;
    const hasTurn = Boolean(this.turn) && !this.turn.isSecretPick;
    if (hasTurn && this.turn.id !== previousTurn?.id && document.hidden) playTurnAlert();
    updateDocumentTitle(hasTurn);
    // Event numbers are per viewer, so the stored position is reset when the viewer changes.
    if (this.storage.viewer !== (view.seat ?? 0))
      Object.assign(this.storage, { viewer: view.seat ?? 0, shown: this.#getInitialPosition(view) });
    const lastSkippedNumber = this.getLastSkippedNumber(view.events);
    this.playback.enqueueEvents(this.#insertDaybreak(view), lastSkippedNumber);
    if (lastSkippedNumber === Infinity) {
      byId("role-dialog").close();
      this.skipToLatest();
    } else if (!previousView) renderCurrentEvent(this);
    if (!this.peek) this.skipPlaybackIfUrgent(); // At a spoken table this is timed, since views depend on the role.
    return this.render();
  }

  /** A plug-in's day action can kill with an event that `GameState` cannot interpret. */
  #recordUnannouncedDeaths() {
    const { deathCauses } = this.gameState;
    for (const seat of SEATS)
      if (!this.view.alive.includes(seat) && !deathCauses.has(seat)) deathCauses.set(seat, "other");
  }

  /**
   * With no stored position, playback starts at the deal for a player in the first night, and otherwise at the latest
   * event. That event does not delay an open turn, except at a spoken table, where the difference could reveal a role.
   */
  #getInitialPosition({ seat, status, events, n, turn }) {
    if (status !== "running") return n;
    const isFirstNight = events.every((event) => isSecretEvent(event) || event.kind === "night");
    if (seat && isFirstNight) return 0;
    return turn && !this.peek ? n : Math.max(0, n - 1);
  }

  /** Inserts a synthetic `daybreak` event: on day 1 the election precedes `dawn`, so no server event ends the night. */
  #insertDaybreak({ events, phase, n }) {
    const candidates = events.find((event) => event.kind === "candidates");
    if (this.#daybreakInserted || (!candidates && phase !== "day-sheriff-run")) return events;
    this.#daybreakInserted = true;
    const previousNumber = candidates ? candidates.n - 1 : n;
    return [...events, { kind: "daybreak", day: 1, n: previousNumber + 0.5 }].sort((a, b) => a.n - b.n);
  }

  #showEvent(event, instant) {
    this.gameState.applyEvent(event);
    this.sidebar.appendEvent(event);
    if (event.kind === "role" && !instant && !this.isSkippingToEnd && !this.peek) {
      openRoleCard(this, false);
      return Infinity;
    }
    if (event.n > this.storage.shown) {
      this.storage.shown = event.n;
      // Clears a draft whose acknowledgement was missed because the page was closed.
      if (event.seat === this.ownSeat && event.text && event.text === this.storage.drafts.speech?.trim())
        this.saveDraft("speech", "");
    }
    if (instant || (this.concealed && isSecretEvent(event))) return 0;
    const durationMs = getDisplayDurationMs(event, this);
    renderCurrentEvent(this, durationMs / preferences.speed || 0);
    this.announceText(getScreenReaderText(event, this.gameState.sheriff));
    if (isSecretEvent(event) || this.wasSpokenAloud(event)) return durationMs;
    if (event.text) this.narrateSentence(event.text, { language: this.view.language, seat: event.seat });
    else this.narrateSentence(getScreenReaderText(event, this.gameState.sheriff));
    return durationMs + (this.ownSeat && !this.page.spoken ? estimateReadingMs(explainEvent(event)) : 0);
  }

  #getSecondsUntil(timestamp) {
    return timestamp ? Math.max(0, Math.round((new Date(timestamp) - this.socket.now()) / 1000)) : Infinity;
  }

  #getCurrentSpeaker() {
    const { latestEvent } = this.gameState;
    if (!this.playback.hasPendingEvents) return this.view.waiting_for?.length === 1 ? this.view.waiting_for[0] : null;
    return latestEvent?.kind === "speech" || (latestEvent?.kind === "wolf_pick" && !this.concealed)
      ? latestEvent.seat
      : null;
  }

  #renderPhase() {
    const { gameState, view } = this;
    if (view.status === "waiting") return replaceChildren(byId("phase"), gettext("Waiting for players"));
    if (this.isAbortShown) return replaceChildren(byId("phase"), gettext("Called off"));
    const phase =
      this.playback.hasPendingEvents || gameState.isNight || !PHASE_NAMES[view.phase] ? gameState.phase : view.phase;
    return replaceChildren(
      byId("phase"),
      createIcon(gameState.isNight ? "moon" : "sun"),
      createElement("b", {}, formatDayName(gameState.day, gameState.isNight && !gameState.isOver)),
      " ",
      createElement("span", {}, PHASE_NAMES[phase]),
    );
  }

  #renderHostPause() {
    const { status, paused_until: pausedUntil, spoken } = this.view;
    const hasClock = spoken || Object.values(this.seats).filter((seat) => !seat.personality).length > 1;
    byId("paused-notice").hidden = !pausedUntil;
    byId("pause-game")?.toggleAttribute("hidden", Boolean(pausedUntil) || !hasClock || status !== "running");
  }

  #renderClock() {
    const { view, turn } = this;
    const deadline = view.window_ends_at ?? (!this.playback.isPlaying && (turn ? turn.deadline : view.deadline));
    const seconds = this.#getSecondsUntil(deadline);
    for (const clock of document.querySelectorAll(".clock")) {
      clock.hidden = seconds >= 3600 || Boolean(view.paused_until);
      if (clock.hidden) continue;
      clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      clock.classList.toggle("urgent", seconds <= (view.window_ends_at ? URGENT_WINDOW_SECONDS : URGENT_TURN_SECONDS));
    }
  }

  #handleTick() {
    if (!this.view) return;
    this.#renderClock();
    this.actionPanel.remindIfDue();
    if (this.peek) this.skipPlaybackIfUrgent();
    if (this.peek && this.#getSecondsUntil(this.turn?.deadline) <= SPEECH_MARGIN_SECONDS)
      this.actionPanel.form?.finishSpeech?.();
    if (this.playback.isPlaying && !this.view.away && !document.hidden) this.requestExtension();
  }

  async #fetchSeats() {
    try {
      this.seats = indexSeatsByNumber((await callApi(`${this.page.urls.game}seats/`)).seats);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
      await this.#fetchSeats();
    }
  }

  #handleError({ code, detail, move }) {
    if (move?.action === "alive") return;
    if (!EXPIRED_TURN_CODES.includes(code)) this.showError(detail);
    else if (this.#sentMoveDeadline <= this.socket.now())
      this.showError(gettext("Time ran out; your move was not delivered."));
    else this.showError(gettext("The turn had already ended; your move was not delivered."));
    if (!EXPIRED_TURN_CODES.includes(code)) this.actionPanel.form?.enable();
    this.render();
  }

  #handleConnectionStatus(status) {
    byId("offline").hidden = status !== "offline";
    if (status === "forbidden") byId("sign-in-notice").hidden = false;
  }
}
