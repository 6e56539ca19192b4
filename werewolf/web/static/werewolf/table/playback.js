// Queues incoming events and displays them one at a time, at reading speed.

import { preferences } from "./storage.js";
import { estimateDurationMs, estimateSpokenMs, isNarrating, stopNarration } from "./voice.js";

const TICK_MS = 100;
const DURATION_MS_BY_KIND = {
  night: 2600,
  daybreak: 3200,
  dawn: 3200,
  ballots: 5500,
  exile: 3000,
  shot: 3500,
  idiot_revealed: 4500,
  duel: 5000,
  self_destruct: 4500,
  order: 1500,
  game_over: 0,
};
const DEFAULT_DURATION_MS = 2200;
const MS_PER_CHARACTER = 48;
const MS_PER_HAN_CHARACTER = 135;
const TEXT_BASE_DURATION_MS = 1500;

export const estimateReadingMs = (text) => estimateDurationMs(text, MS_PER_CHARACTER, MS_PER_HAN_CHARACTER);

/** Returns the event's display duration at speed 1. At a spoken table, it keeps pace with the shared screen's voice. */
export function getDisplayDurationMs(event, table) {
  if (table.wasSpokenAloud(event)) return DEFAULT_DURATION_MS;
  if (!event.text) return DURATION_MS_BY_KIND[event.kind] ?? DEFAULT_DURATION_MS;
  if (event.seat === table.ownSeat) return 1200;
  return TEXT_BASE_DURATION_MS + (table.page.spoken ? estimateSpokenMs : estimateReadingMs)(event.text);
}

export class PlaybackQueue {
  queue = [];
  paused = false;
  #remainingMs = 0;
  #intervalId = 0;
  #showEvent;
  #onChange;

  /**
   * `showEvent(event, instant)` returns the display duration in milliseconds; Infinity blocks until `skipEvent` is
   * called.
   */
  constructor(showEvent, onChange) {
    this.#showEvent = showEvent;
    this.#onChange = onChange;
  }

  /** True while an event is queued or still within its display duration. */
  get hasPendingEvents() {
    return this.queue.length > 0 || this.#remainingMs > 0;
  }

  /** True if playback advances without user input. */
  get isPlaying() {
    return this.hasPendingEvents && !this.paused && this.#remainingMs < Infinity;
  }

  /** Events with `n <= lastShownNumber` are applied without delay. */
  enqueueEvents(events, lastShownNumber) {
    this.queue.push(...events);
    while (this.queue[0]?.n <= lastShownNumber) {
      this.#remainingMs = 0;
      stopNarration();
      this.#showEvent(this.queue.shift(), true);
    }
    if (this.#remainingMs <= 0 && !this.paused) this.#showNextEvent();
  }

  skipEvent() {
    stopNarration();
    this.#showNextEvent();
  }

  skipToLatest() {
    while (this.queue.length) this.#showEvent(this.queue.shift(), true);
    this.skipEvent();
  }

  togglePause() {
    this.paused = !this.paused;
    if (this.paused) stopNarration();
    this.enqueueEvents([]);
    this.#onChange();
  }

  #showNextEvent() {
    clearInterval(this.#intervalId);
    this.#remainingMs = 0;
    const instant = preferences.speed === "instant";
    while (this.queue.length && this.#remainingMs <= 0) {
      const durationMs = this.#showEvent(this.queue.shift(), false);
      this.#remainingMs = instant && durationMs < Infinity ? 0 : durationMs;
    }
    if (this.#remainingMs > 0) this.#startCountdown();
    this.#onChange();
  }

  /** Measures elapsed time instead of counting ticks, because browsers throttle timers in background tabs. */
  #startCountdown() {
    let lastTickTime = performance.now();
    this.#intervalId = setInterval(() => {
      const elapsedMs = performance.now() - lastTickTime;
      lastTickTime += elapsedMs;
      if (this.paused || this.#remainingMs === Infinity) return;
      const remainingMs = preferences.speed === "instant" ? 0 : this.#remainingMs - elapsedMs * preferences.speed;
      if (remainingMs > 0 || isNarrating()) this.#remainingMs = Math.max(remainingMs, 1);
      else this.#showNextEvent();
    }, TICK_MS);
  }
}
