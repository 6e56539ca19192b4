// Verifies each round result against the commits and reveals, without trusting the server.

import { hashBid } from "./bid_store.js";

export const SIDES = ["host", "guest"];
export const getSide = (seat) => SIDES[seat - 1];
export const getOppositeSide = (side) => SIDES[1 - SIDES.indexOf(side)];

export class RoundVerifier {
  /** Each `round_result`, with `verified`. */
  results = [];
  hashes = {};
  #reveals = {};

  addEvent(event) {
    if (event.kind === "commit") this.hashes[getSide(event.seat)] ??= event.hash;
    if (event.kind === "reveal") this.#reveals[getSide(event.seat)] = event;
    if (event.kind === "round_result") {
      this.results.push({ ...event, verified: this.#isResultValid(event) });
      this.hashes = {};
      this.#reveals = {};
    }
  }

  /** True once the opponent has committed to a different hash. The guest also requires the host's valid reveal. */
  canReveal(side) {
    const opponentHash = this.hashes[getOppositeSide(side)];
    return Boolean(opponentHash) && opponentHash !== this.hashes[side] && (side === "host" || this.#hasValidReveal("host"));
  }

  #hasValidReveal(side) {
    return side in this.#reveals && hashBid(this.#reveals[side]) === this.hashes[side];
  }

  #isResultValid(result) {
    const previous = this.results.at(-1);
    return SIDES.every((side) => {
      if (!this.#hasValidReveal(side)) return false;
      const [ownBid, opponentBid] = [result[`${side}_bid`], result[`${getOppositeSide(side)}_bid`]];
      const gain = ownBid < opponentBid ? ownBid + opponentBid : ownBid === opponentBid ? ownBid : 0;
      // A bid of 1 from an empty pool counts as 0.
      const revealed = previous?.[`${side}_remaining`] === 0 ? 0 : this.#reveals[side].bid;
      return ownBid === revealed && result[`${side}_score`] === (previous?.[`${side}_score`] ?? 0) + gain;
    });
  }
}
