// A game's WebSocket client. It reconnects after network loss, device sleep and server restarts.

const CLOSE_FORBIDDEN = 4403;
const CLOSE_RESET = 4409;
const HEARTBEAT_TIMEOUT_MS = 35_000; // The server sends a heartbeat every 15 s.
const ACK_TIMEOUT_MS = 6_000;
const MAX_RETRY_DELAY_MS = 8_000;

/**
 * Dispatches `view` (detail: the view, with only unseen events), `ack`, `rejected` (the server's error), `status`
 * ("online", "offline" or "forbidden") and `reset` (discard all events; the server resends them from the first).
 */
export class TableSocket extends EventTarget {
  #path;
  #socket = null;
  #lastEventNumber = 0;
  #pendingMoves = new Map();
  #failureCount = 0;
  #timer = 0;
  #lastMessageAt = 0;
  #clockOffsetMs = 0;
  #closed = false;

  constructor(path) {
    super();
    this.#path = path;
    addEventListener("online", () => this.#reconnectIfStale());
    addEventListener("offline", () => this.#scheduleReconnect());
    document.addEventListener("visibilitychange", () => document.hidden || this.#reconnectIfStale());
    // A closed socket is replaced, so that the server repeats its close code.
    const { socket, frames } = window.earlyConnection ?? {};
    if (socket?.readyState <= WebSocket.OPEN) {
      this.#attachSocket(socket);
      queueMicrotask(() => frames.forEach((frame) => this.#handleFrame(frame))); // After the caller adds listeners.
    } else this.#connect();
  }

  on(type, listener) {
    this.addEventListener(type, (event) => listener(event.detail));
    return this;
  }

  /** Send `move`. One with a `turn` is idempotent, and is resent after each reconnection until acknowledged. */
  send(move) {
    if (move.turn != null) this.#pendingMoves.set(move.turn, move);
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(move));
    if (move.turn != null) this.#setTimer(ACK_TIMEOUT_MS, () => this.#scheduleReconnect());
  }

  get hasPendingMoves() {
    return this.#pendingMoves.size > 0;
  }

  /** Return the server's time in milliseconds, for deadlines. The client's clock can be minutes off. */
  now() {
    return Date.now() + this.#clockOffsetMs;
  }

  close() {
    this.#closed = true;
    this.#disconnect();
  }

  #connect() {
    this.#disconnect();
    const url = new URL(`${this.#path}?after=${this.#lastEventNumber}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#attachSocket(new WebSocket(url));
  }

  #attachSocket(socket) {
    this.#socket = socket;
    socket.onopen = () => this.#pendingMoves.forEach((move) => this.send(move));
    socket.onmessage = ({ data }) => this.#handleFrame({ data, receivedAt: Date.now() });
    socket.onclose = ({ code }) => this.#handleClose(code);
    this.#setTimer(2 * ACK_TIMEOUT_MS, () => this.#scheduleReconnect());
  }

  #handleFrame({ data, receivedAt }) {
    const message = JSON.parse(data);
    this.#lastMessageAt = receivedAt;
    this.#failureCount = 0;
    this.#setTimer(HEARTBEAT_TIMEOUT_MS, () => this.#scheduleReconnect());
    this.#emitEvent("status", "online");
    if (message.now) this.#clockOffsetMs = new Date(message.now) - receivedAt;
    if (message.type === "error") {
      this.#pendingMoves.delete(message.move?.turn);
      return this.#emitEvent("rejected", message);
    }
    if (message.ack) {
      this.#pendingMoves.delete(message.ack.turn);
      this.#emitEvent("ack", message.ack);
    }
    const events = message.events.filter((event) => event.n > this.#lastEventNumber);
    if (message.n > this.#lastEventNumber + events.length) return this.#connect(); // The event sequence has a gap.
    this.#lastEventNumber += events.length;
    this.#emitEvent("view", { ...message, events });
  }

  #handleClose(code) {
    if (code === CLOSE_FORBIDDEN) {
      this.close();
      return this.#emitEvent("status", "forbidden");
    }
    if (code === CLOSE_RESET) {
      this.#lastEventNumber = 0;
      this.#emitEvent("reset");
    }
    this.#scheduleReconnect();
  }

  #scheduleReconnect() {
    if (this.#closed) return;
    this.#disconnect();
    this.#emitEvent("status", "offline");
    // Exponential backoff, with jitter so that clients do not all reconnect at once after a restart.
    const delayMs = Math.min(MAX_RETRY_DELAY_MS, 300 * 2 ** this.#failureCount++) * (0.5 + Math.random() / 2);
    this.#setTimer(delayMs, () =>
      navigator.onLine || this.#failureCount % 4 === 0 ? this.#connect() : this.#scheduleReconnect(),
    );
  }

  /** After device sleep, a socket can report OPEN although its connection is lost. */
  #reconnectIfStale() {
    if (!this.#closed && (!this.#socket || Date.now() - this.#lastMessageAt > HEARTBEAT_TIMEOUT_MS / 2))
      this.#connect();
  }

  #disconnect() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #setTimer(delayMs, callback) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, delayMs);
  }

  #emitEvent(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
