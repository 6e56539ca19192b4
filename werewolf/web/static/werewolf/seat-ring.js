// Renders the seat buttons around the centre panel. The layout is in seat-ring.css.

import { createElement, format, replaceChildren } from "../site/dom.js";
import { getRoleTone, SEATS } from "./board.js";
import {
  createIcon,
  createPortrait,
  DEATH_CAUSE_NAMES,
  formatSeatName,
  getCheckResultName,
  getDisplayName,
  getRolePictureUrl,
  ROLE_NAMES,
} from "./labels.js";

const BACKDROP_DELAY_MS = 200;

/** Attributes that replace an abbreviation or icon with `label` in the seat button's accessible name. */
const getLabelAttributes = (label) => ({ "role": "img", "title": label, "aria-label": label });

export const createTag = (classes, label, ...content) =>
  createElement(`span.tag.${classes}`, getLabelAttributes(label), content.length ? content : label);

export function createClaimedRoleTag(role) {
  const label = format(gettext("Claims %(role)s"), { role: ROLE_NAMES[role] });
  return createTag(`claim.${getRoleTone(role)}`, label, createIcon("speech"), ROLE_NAMES[role]);
}

function createClaimedCheckTag({ by, wolf }) {
  // Translators: a tiny tag under a portrait. Seat `by` claims to have checked that seat.
  const longText = wolf ? gettext("%(by)s says wolf") : gettext("%(by)s says good");
  const values = { by, result: getCheckResultName(wolf) };
  return createTag(
    wolf ? "wolf" : "villager",
    format(gettext("Seat %(by)s claims a check: %(result)s"), values),
    createElement("span.long-text", {}, format(longText, values)),
    createElement("span.short-text", {}, `${by}:${values.result}`),
  );
}

function createRoleTags(seat, gameState) {
  const role = gameState.publicRoles.get(seat);
  if (role) {
    const hasNoVote = gameState.disenfranchised.has(seat) && !gameState.deathCauses.has(seat) && !gameState.isOver;
    return [
      createTag(`known.${getRoleTone(role)}`, ROLE_NAMES[role]),
      hasNoVote && createTag("known", gettext("No vote")),
    ];
  }
  const secretRole = gameState.secretRoles.get(seat);
  const claimedRole = gameState.getClaimedRole(seat);
  const result = { result: getCheckResultName(gameState.checks.get(seat)) };
  return [
    secretRole && createTag(`secret.known.${getRoleTone(secretRole)}`, ROLE_NAMES[secretRole]),
    gameState.shooters.has(seat) &&
      createTag("known.god", gettext("Fired a shot"), createIcon("aim"), pgettext("tag", "Fired")),
    gameState.duelSurvivors.has(seat) &&
      createTag("known.villager", gettext("Survived a duel: not a wolf"), createIcon("sword"), pgettext("tag", "Good")),
    gameState.checks.has(seat) &&
      createTag(
        `secret.known.${gameState.checks.get(seat) ? "wolf" : "villager"}`,
        format(gettext("Checked: %(result)s"), result),
        createIcon("eye"),
        result.result,
      ),
    claimedRole && createClaimedRoleTag(claimedRole),
    ...gameState.getClaimedChecks(seat).map(createClaimedCheckTag),
  ];
}

/** Tags for the latest ballot, and for the current night's wolf picks, victim and protection. */
function createTransientTags(seat, gameState) {
  const isNight = gameState.isNight && !gameState.isOver;
  const vote = gameState.latestEvent?.kind === "ballots" && gameState.latestEvent.votes[seat];
  const pick = isNight && gameState.victim === null ? gameState.picks.get(seat) : undefined;
  const pickLabel = pick ? format(gettext("Picks seat %(target)s"), { target: pick }) : gettext("Picks nobody");
  return [
    vote && createTag("known.god", format(gettext("Voted for seat %(target)s"), { target: vote }), `→ ${vote}`),
    pick !== undefined && createTag("secret.wolf", pickLabel, createIcon("claw"), pick || "–"),
    isNight && gameState.victim === seat && createTag("secret.known.wolf", gettext("Attacked")),
    isNight &&
      gameState.getProtectedSeat(gameState.day) === seat &&
      createTag("secret.known.god", gettext("Protected")),
  ];
}

/**
 * Sets the grid variables that seat-ring.css reads. On a wide screen the seats run up the left column, along the top row
 * and down the right column; both corners belong to the columns.
 */
function setGridPositions(ring, buttons) {
  const seatCount = buttons.length;
  const rowCount = seatCount >= 11 ? 4 : seatCount >= 8 ? 3 : 2;
  const topCount = seatCount - 2 * rowCount;
  const narrowColumnCount = Math.ceil(seatCount / 2);
  ring.style.setProperty("--side-rows", rowCount - 1);
  ring.style.setProperty("--top-columns", topCount);
  ring.style.setProperty("--narrow-columns", narrowColumnCount);
  ring.style.setProperty("--landscape-columns", Math.ceil(seatCount / 3));
  buttons.forEach((button, index) => {
    const row = Math.max(1, rowCount - index, index - rowCount - topCount + 1);
    const column = Math.min(Math.max(1, index - rowCount + 2), topCount + 2);
    button.style.setProperty("--wide-area", `${row} / ${column}`);
    if (column === 1 || column === topCount + 2) button.classList.add(row === 1 ? "corner" : "side");
  });
  if (seatCount % 2) buttons[narrowColumnCount].classList.add("indented");
}

export class SeatRing {
  #scene;
  #buttons = new Map();

  /** `scene` is a `.scene` element that holds a `.ring` with its `.ring-centre`. */
  constructor(scene, onSeatClick) {
    this.#scene = scene;
    for (const seat of SEATS) {
      this.#buttons.set(
        seat,
        createElement("button.seat", { "type": "button", "data-seat": seat, "onclick": () => onSeatClick(seat) }),
      );
    }
    scene.querySelector(".ring").prepend(...this.#buttons.values());
    setGridPositions(scene.querySelector(".ring"), [...this.#buttons.values()]);
  }

  getButton(seat) {
    return this.#buttons.get(seat);
  }

  /**
   * `seats` maps a seat number to its roster entry; an open seat has none. `activeSeats` are highlighted. If `targets`
   * is set, other seats are disabled. `concealed` omits secret tags, also from accessible names. `getExtraTags(seat)`
   * returns additional tags.
   */
  render(
    seats,
    gameState,
    { ownSeat, activeSeats = [], targets, selectedSeat, concealed = false, getExtraTags = () => [] } = {},
  ) {
    if (!this.#scene.dataset.time)
      requestAnimationFrame(() => setTimeout(() => this.#scene.classList.add("has-backdrop"), BACKDROP_DELAY_MS));
    this.#scene.dataset.time = gameState.isNight ? "night" : "day";
    this.#scene.classList.toggle("over", gameState.isOver);
    for (const [seat, button] of this.#buttons) {
      const name = seats[seat] ? getDisplayName(seats[seat]) : pgettext("seat", "Open");
      const deathCause = gameState.deathCauses.get(seat);
      const role = gameState.publicRoles.get(seat);
      const tags = [
        ...createTransientTags(seat, gameState),
        ...createRoleTags(seat, gameState),
        ...getExtraTags(seat),
      ].filter((node) => node && !(concealed && node.matches(".secret")));
      const electionBadge =
        gameState.sheriff === seat
          ? ["star", gettext("Sheriff")]
          : gameState.candidates.includes(seat) && ["flag", gettext("Candidate")];
      const portraitNode = createElement(
        "span.seat-portrait",
        {},
        seats[seat] ? createPortrait(seats[seat].picture) : createElement("span.avatar.vacant"),
        createElement("span.seat-number", getLabelAttributes(formatSeatName(seat)), seat),
        electionBadge &&
          createElement(
            `span.seat-badge.${electionBadge[0]}`,
            getLabelAttributes(electionBadge[1]),
            createIcon(electionBadge[0]),
          ),
        deathCause &&
          createElement(
            "span.seat-death-marker",
            getLabelAttributes(DEATH_CAUSE_NAMES[deathCause]),
            createIcon("grave"),
          ),
        role && createPortrait(getRolePictureUrl(role, 40), "seat-role"),
      );
      const parts = [
        portraitNode,
        createElement("span.seat-name", {}, seat === ownSeat ? gettext("You") : name),
        createElement("span.seat-tags", {}, tags),
      ];
      // Replacing unchanged children would restart their animations and could drop a click in progress.
      const html = parts.map((part) => part.outerHTML).join("");
      if (button.renderedHtml !== html) replaceChildren(button, parts).renderedHtml = html;

      button.ariaPressed = targets ? String(seat === selectedSeat) : null;
      button.disabled = !seats[seat] || Boolean(targets && !targets.includes(seat));
      const stateClasses = {
        mine: seat === ownSeat,
        dead: deathCause,
        active: activeSeats.includes(seat),
        target: targets?.includes(seat),
      };
      for (const [className, isEnabled] of Object.entries(stateClasses))
        button.classList.toggle(className, Boolean(isEnabled));
    }
  }
}
