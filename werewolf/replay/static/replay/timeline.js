// A finished game filtered for one viewer. A position (`at`) is an index into the unfiltered event list; a step is a
// displayed event.

import { SEATS } from "../werewolf/board.js";
import { GameState } from "../werewolf/game-state.js";

export const ALL_VIEWERS = "all";

export class Timeline {
  /** `viewer` is ALL_VIEWERS, 0 for a spectator, or a seat number. */
  constructor(addressedEvents, viewer) {
    this.viewer = viewer;
    this.revealsAll = viewer === ALL_VIEWERS;
    this.entries = addressedEvents.map(([audience, event], at) => ({ audience, event, at }));
    this.roles = new Map(
      this.entries.filter(({ event }) => event.kind === "role").map(({ event }) => [event.seat, event.role]),
    );
    this.visibleEntries = this.entries.filter(({ audience }) => this.revealsAll || (audience >> viewer) & 1);
    // When all roles are shown on the seats from the start, `role` events need no steps.
    this.steps = this.visibleEntries.filter(({ event }) => !(this.revealsAll && event.kind === "role"));
  }

  /** Returns the index of the last step at or before position `at`. */
  findStepIndex(at) {
    return Math.max(
      0,
      this.steps.findLastIndex((step) => step.at <= at),
    );
  }

  getStateAt(at) {
    const gameState = new GameState(this.visibleEntries.filter((entry) => entry.at <= at).map(({ event }) => event));
    if (this.revealsAll) for (const [seat, role] of this.roles) gameState.publicRoles.set(seat, role);
    return gameState;
  }

  /** Returns the first step of each night and each day. */
  getChapters() {
    const gameState = new GameState();
    const chapters = [];
    this.steps.forEach(({ event }, index) => {
      gameState.applyEvent(event);
      const lastChapter = chapters.at(-1);
      if (!gameState.isOver && (lastChapter?.day !== gameState.day || lastChapter.isNight !== gameState.isNight))
        chapters.push({ index, day: gameState.day, isNight: gameState.isNight });
    });
    return chapters;
  }

  /** Returns `{from, to}` seat pairs for an entry. An event with no `seat` was caused by the only seat in its audience. */
  static getArrows({ audience, event }) {
    const recipient = SEATS.find((seat) => (audience >> seat) & 1);
    const pairsByKind = {
      ballots: () => Object.entries(event.votes).map(([voter, target]) => [Number(voter), target]),
      sheriff: () => [[event.previous, event.seat]],
      wolf_target: () => [],
    };
    return (pairsByKind[event.kind]?.() ?? [[event.seat ?? recipient, event.target]])
      .filter(([from, to]) => SEATS.includes(from) && SEATS.includes(to) && from !== to)
      .map(([from, to]) => ({ from, to }));
  }
}
