// Reduces events to a game state. The state reflects only the events added so far, so delayed playback reveals nothing
// early.

import { SHOOTER_ROLE } from "./board.js";

const SECRET_KINDS = new Set(["role", "wolf_pick", "wolf_target", "check", "potion", "protect"]);
const PUBLIC_KINDS = new Set([
  "night",
  "daybreak",
  "candidates",
  "withdrawn",
  "sheriff",
  "dawn",
  "direction",
  "order",
  "speech",
  "ballots",
  "tie",
  "exile",
  "idiot_revealed",
  "shot",
  "duel",
  "self_destruct",
  "game_over",
]);
// After any other event, such as a lost duel, an interrupted round of speeches continues.
const ROUND_ENDING_KINDS = new Set(["night", "withdrawn", "dawn", "ballots", "self_destruct", "game_over"]);
const SHERIFF_WEIGHT = 1.5;
const SPEECH_PHASES = { sheriff: "day-sheriff-speech", day: "day-speech", last_words: "last-words" };
const POLL_PHASES = { sheriff: "day-sheriff-vote", exile: "day-vote" };

/** A plug-in's public event always names the acting `seat`; one without it is private. */
export const isSecretEvent = (event) => SECRET_KINDS.has(event.kind) || (!PUBLIC_KINDS.has(event.kind) && !event.seat);

/** Returns `{target, voters, total}` rows by descending `total`, with abstentions (target 0) last. */
export function tallyVotes(ballots, sheriff) {
  const rows = new Map();
  for (const [voter, target] of Object.entries(ballots.votes)) {
    const row = rows.get(target) ?? rows.set(target, { target, voters: [], total: 0 }).get(target);
    row.voters.push(Number(voter));
    if (target) row.total += Number(voter) === sheriff ? SHERIFF_WEIGHT : 1;
  }
  return [...rows.values()].sort((a, b) => b.total - a.total);
}

export class GameState {
  events = [];
  day = 1;
  isNight = true;
  phase = "setup";
  sheriff = null;
  candidates = [];
  order = []; // The speakers of the current round of speeches.
  finishedSpeakers = [];
  deathCauses = new Map(); // Dead seat → a key of DEATH_CAUSE_NAMES.
  publicRoles = new Map(); // `wolf` denotes any wolf role until the game is over.
  shooters = new Set();
  duelSurvivors = new Set(); // Seats that a duel showed not to be wolves.
  disenfranchised = new Set();
  claims = []; // Each claim has its speaker's seat in `by`.
  polls = []; // `{ballots, sheriff}`.
  isOver = false;

  // Derived from secret events, so it differs between viewers.
  secretRoles = new Map();
  checks = new Map(); // Seat → whether it is a wolf.
  picks = new Map(); // Wolf → its latest pick tonight, ordered by when it last changed.
  victim = null;
  potions = {};
  protections = []; // The guard's `protect` events.

  constructor(events = []) {
    events.forEach((event) => this.applyEvent(event));
  }

  get latestEvent() {
    return this.events.at(-1);
  }

  getClaimedRole(seat) {
    return this.claims.findLast((claim) => claim.by === seat && claim.kind === "role")?.role;
  }

  /** Returns each speaker's most recent check claim about `seat`. */
  getClaimedChecks(seat) {
    const checks = this.claims.filter((claim) => claim.kind === "check" && claim.target === seat);
    return [...new Map(checks.map((claim) => [claim.by, claim])).values()];
  }

  /** Returns tonight's most frequent pick. As on the server, the earliest wins a tie. */
  getLeadingPick() {
    const targets = [...this.picks.values()];
    const countPicks = (target) => targets.filter((other) => other === target).length;
    return targets.reduce((leader, target) => (countPicks(target) > countPicks(leader) ? target : leader), targets[0]);
  }

  /** Returns the seat that the guard protected on the night of `day`: 0 for nobody, or undefined with no choice. */
  getProtectedSeat(day) {
    return this.protections.find((event) => event.day === day)?.target;
  }

  applyEvent(event) {
    this.events.push(event);
    this.day = event.day;
    if (PUBLIC_KINDS.has(event.kind)) {
      this.isNight = event.kind === "night";
      if (ROUND_ENDING_KINDS.has(event.kind)) this.order = [];
    }
    const { seat, seats, target } = event;
    switch (event.kind) {
      case "role":
        for (const wolf of event.pack ?? []) this.secretRoles.set(wolf, "wolf");
        this.secretRoles.set(seat, event.role);
        break;
      case "night":
        Object.assign(this, { phase: "night", picks: new Map(), victim: null });
        break;
      case "wolf_pick":
        if (this.picks.get(seat) !== target) this.picks.delete(seat);
        this.picks.set(seat, target);
        break;
      case "wolf_target":
        this.victim = target;
        break;
      case "check":
        this.checks.set(target, event.wolf);
        break;
      case "potion":
        this.potions[event.action] = target;
        break;
      case "protect":
        this.protections.push(event);
        break;
      case "daybreak":
      case "candidates":
        Object.assign(this, { phase: "day-sheriff-run", candidates: seats ?? [] });
        break;
      case "withdrawn":
        this.phase = "day-sheriff-quit";
        this.candidates = this.candidates.filter((candidate) => !seats.includes(candidate));
        break;
      case "sheriff":
        Object.assign(this, {
          phase: event.previous ? "sheriff-pass" : POLL_PHASES.sheriff,
          sheriff: seat,
          candidates: [],
        });
        break;
      case "dawn":
        this.phase = "dawn";
        for (const dead of event.dead) if (!this.deathCauses.has(dead)) this.deathCauses.set(dead, "dawn");
        break;
      case "direction":
        this.phase = "day-direct";
        break;
      case "order":
        Object.assign(this, { phase: SPEECH_PHASES[event.occasion] ?? this.phase, order: seats, finishedSpeakers: [] });
        break;
      case "speech":
        this.phase = SPEECH_PHASES[event.occasion] ?? this.phase;
        this.finishedSpeakers.push(seat);
        this.claims.push(...(event.claims ?? []).map((claim) => ({ ...claim, by: seat })));
        break;
      case "ballots":
        this.phase = POLL_PHASES[event.poll];
        this.polls.push({ ballots: event, sheriff: this.sheriff });
        break;
      case "exile":
        if (seat) this.deathCauses.set(seat, "exile");
        break;
      case "shot":
        this.deathCauses.set(target, "shot");
        this.shooters.add(seat);
        if (SHOOTER_ROLE) this.publicRoles.set(seat, SHOOTER_ROLE);
        break;
      case "idiot_revealed":
        this.publicRoles.set(seat, "idiot");
        this.disenfranchised.add(seat);
        break;
      case "duel":
        this.publicRoles.set(seat, "knight");
        this.deathCauses.set(event.wolf ? target : seat, "duel");
        if (event.wolf) this.publicRoles.set(target, "wolf");
        else this.duelSurvivors.add(target);
        break;
      case "self_destruct":
        this.deathCauses.set(seat, "self_destruct");
        this.publicRoles.set(seat, target ? "white_wolf_king" : "wolf");
        if (target) this.deathCauses.set(target, "taken");
        break;
      case "game_over":
        Object.assign(this, { phase: "gameover", isOver: true, isNight: event.winner === "wolves" });
        for (const [number, role] of Object.entries(event.roles)) this.publicRoles.set(Number(number), role);
    }
  }
}
