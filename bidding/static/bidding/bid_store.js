// Stores a bid and its nonce, which stay in this browser until both players have committed.

import { sha256Hex } from "../tables/sha256.js";

export const hashBid = ({ bid, nonce }) => sha256Hex(`${bid}:${nonce}`);

/** One seat's sealed bid, in `localStorage`, so that it survives a reload and is shared between tabs. */
export class SealedBidStore {
  #key;
  #memoryFallback = null;

  constructor(matchId, seat) {
    this.#key = `bidding ${matchId} ${seat}`;
  }

  /** False if `localStorage` is unavailable, in which case a reload loses the bid. */
  get isPersistent() {
    return this.#memoryFallback === null;
  }

  getBid(round) {
    const sealedBid = this.#memoryFallback ?? tryStorage(() => JSON.parse(localStorage.getItem(this.#key)));
    return sealedBid?.round === round ? sealedBid : null;
  }

  /** Does nothing if `round` already has a bid, because its commit may already have been sent. */
  sealBid(round, bid) {
    if (this.getBid(round)) return;
    const digits = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
    const sealedBid = { round, bid, nonce: digits.join("") };
    this.#memoryFallback = null;
    tryStorage(() => localStorage.setItem(this.#key, JSON.stringify(sealedBid)));
    if (!this.getBid(round)) this.#memoryFallback = sealedBid;
  }

  clear() {
    tryStorage(() => localStorage.removeItem(this.#key));
  }
}

function tryStorage(operation) {
  try {
    return operation();
  } catch {
    return null;
  }
}
