// The tabbed sidebar (log, claims, votes, notes) and the seat dialog.

import { byId, createElement, format, replaceChildren } from "../../site/dom.js";
import { getRoleTone, ROLES, SEATS } from "../board.js";
import { createClaimChips, createEventNode, createSeatChip, describeEvent } from "../events.js";
import {
  createIcon,
  createPortrait,
  DEATH_CAUSE_NAMES,
  formatDayName,
  formatSeatName,
  getDisplayName,
  ROLE_NAMES,
} from "../labels.js";
import { createTag } from "../seat-ring.js";

const PLAYER_KIND_NAMES = {
  person: gettext("Person"),
  agent: gettext("Agent"),
  model: gettext("Language model"),
  ai: gettext("Built-in AI"),
};
const isOpinion = (claim) => ["suspect", "trust", "vote"].includes(claim.kind);
const AUTO_SCROLL_THRESHOLD_PX = 60;

const createLogEntry = (event, { seats, gameState, view }) =>
  createEventNode(event, { seats, sheriff: gameState.sheriff, language: view.language });

export function createGuessTags(table, seat) {
  const guess = table.storage.marks[seat];
  if (!guess || table.gameState.publicRoles.has(seat)) return [];
  return [
    createTag(
      `secret.guess.${getRoleTone(guess)}`,
      format(gettext("My guess: %(role)s"), { role: ROLE_NAMES[guess] }),
      createIcon("pencil"),
      ROLE_NAMES[guess],
    ),
  ];
}

export class Sidebar {
  #table;
  #heading = "";
  #autoScroll = true;

  constructor(table) {
    this.#table = table;
    const tabs = [...byId("sidebar").querySelectorAll("[role=tab]")];
    tabs.forEach((tab, index) => {
      tab.onclick = () => this.#selectTab(tabs, tab);
      tab.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step) this.#selectTab(tabs, tabs.at((index + step) % tabs.length)).focus();
      };
    });
    const log = byId("panel-log");
    log.onscroll = () =>
      (this.#autoScroll = log.scrollHeight - log.scrollTop - log.clientHeight < AUTO_SCROLL_THRESHOLD_PX);
    byId("notes").value = table.storage.notes;
    byId("notes").oninput = ({ target }) => (table.storage.notes = target.value);
  }

  /** `event` must already have been applied to `table.gameState`. */
  appendEvent(event) {
    const { gameState } = this.#table;
    if (event.kind === "role") return;
    const heading = formatDayName(gameState.day, gameState.isNight);
    if (heading !== this.#heading && !gameState.isOver)
      byId("log").append(createElement("li.day-heading", {}, (this.#heading = heading)));
    byId("log").append(createLogEntry(event, this.#table));
    if (event.kind === "ballots")
      byId("polls").prepend(createElement("li.day-heading", {}, heading), createLogEntry(event, this.#table));
  }

  render() {
    if (this.#autoScroll) byId("panel-log").scrollTop = byId("panel-log").scrollHeight;
    if (byId("panel-claims").hidden) return;
    const rows = SEATS.map((seat) => [seat, createClaimChips(this.#getSeatClaims(seat))]).filter(([, chips]) => chips);
    replaceChildren(
      byId("claims"),
      rows.map(([seat, chips]) => createElement("li", {}, createSeatChip(seat, this.#table.seats), chips)),
    );
  }

  /** Shows the seat's player, votes and speeches, and the role guess buttons. */
  openSeatDialog(seat) {
    const { seats, gameState, page, ownSeat } = this.#table;
    const { name, picture, kind, personality } = seats[seat];
    const details = [
      PLAYER_KIND_NAMES[kind],
      personality && name,
      page.personalities[personality],
      DEATH_CAUSE_NAMES[gameState.deathCauses.get(seat)],
    ];
    const speeches = gameState.events.filter((event) => event.kind === "speech" && event.seat === seat);
    const votes = gameState.polls
      .filter(({ ballots }) => seat in ballots.votes)
      .map(({ ballots }) =>
        createElement(
          "li",
          {},
          `${formatDayName(ballots.day)} · ${describeEvent(ballots).sentence} → `,
          ballots.votes[seat] ? formatSeatName(ballots.votes[seat]) : gettext("Abstained"),
        ),
      );
    replaceChildren(
      byId("seat-details"),
      createElement(
        "header.user-label",
        {},
        createPortrait(picture),
        createElement(
          "div",
          {},
          createElement(
            "h2",
            { id: "seat-title" },
            formatSeatName(seat),
            " · ",
            createElement("bdi", {}, getDisplayName(seats[seat])),
          ),
          createElement("small", {}, details.filter(Boolean).join(" · ")),
        ),
      ),
      seat !== ownSeat && !gameState.publicRoles.has(seat) && this.#createGuessButtons(seat),
      votes.length > 0 && createElement("ul.plain.muted", {}, votes),
      speeches.length
        ? createElement(
            "ol.feed",
            {},
            speeches.map((event) => createLogEntry(event, this.#table)),
          )
        : createElement("p.muted", {}, gettext("Has not spoken yet.")),
    );
    byId("seat-dialog").showModal();
  }

  #createGuessButtons(seat) {
    const { storage } = this.#table;
    const toggleGuess = (role) => {
      storage.marks = { ...storage.marks, [seat]: storage.marks[seat] === role ? null : role };
      byId("seat-dialog").close();
      this.#table.render();
    };
    return createElement(
      "fieldset.secret",
      {},
      createElement("legend", {}, gettext("My guess, which only I see")),
      createElement(
        "div.chips",
        {},
        Object.entries(ROLES).map(([role, { name }]) =>
          createElement(
            "button.secondary.small",
            { "type": "button", "aria-pressed": storage.marks[seat] === role, "onclick": () => toggleGuess(role) },
            name,
          ),
        ),
      ),
    );
  }

  /** Returns the seat's distinct factual claims, followed by the opinions in its latest speech. */
  #getSeatClaims(seat) {
    const { claims, events } = this.#table.gameState;
    const factualClaims = claims.filter((claim) => claim.by === seat && !isOpinion(claim));
    const latestClaims = events.findLast((event) => event.kind === "speech" && event.seat === seat)?.claims ?? [];
    const distinctClaims = new Map(
      factualClaims.map((claim) => [[claim.kind, claim.role, claim.target, claim.wolf].join(), claim]),
    );
    return [...distinctClaims.values(), ...latestClaims.filter(isOpinion)];
  }

  #selectTab(tabs, selectedTab) {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === selectedTab);
      tab.tabIndex = tab === selectedTab ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== selectedTab;
    }
    this.render();
    return selectedTab;
  }
}
