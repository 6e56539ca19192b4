// Converts events to sentences and DOM nodes. `seats` maps a seat number to its roster entry.

import { createElement, format } from "../site/dom.js";
import { getRoleTone, pageData, SHOOTER_ROLE } from "./board.js";
import { isSecretEvent, tallyVotes } from "./game-state.js";
import {
  createIcon,
  createPortrait,
  formatIdentifier,
  formatSeatList,
  formatSeatName,
  getActionName,
  getCheckResultName,
  getDisplayName,
  ROLE_NAMES,
} from "./labels.js";

const formatEventTemplate = (text, event) =>
  format(text, { ...event, seats: formatSeatList(event.seats ?? event.dead ?? event.pack ?? []) });

function getSheriffTemplate(event) {
  if (event.previous && event.seat) return gettext("Seat %(previous)s passes the badge to seat %(seat)s.");
  if (event.previous) return gettext("Seat %(previous)s tears up the badge.");
  return event.seat ? gettext("Seat %(seat)s is elected sheriff.") : gettext("The village has no sheriff.");
}

function getDawnTemplate({ dead }) {
  if (!dead.length) return gettext("A peaceful night: nobody died.");
  return ngettext("Seat %(seats)s died in the night.", "Seats %(seats)s died in the night.", dead.length);
}

function getOrderTemplate({ occasion }) {
  if (occasion === "last_words") return gettext("Last words from: %(seats)s.");
  return occasion === "runoff" ? gettext("The tied speak again: %(seats)s.") : gettext("Speaking order: %(seats)s.");
}

function getSpeechTemplate({ text, hidden, claims, questions }) {
  if (hidden) return gettext("A moderator hid what seat %(seat)s said.");
  if (text) return gettext("Seat %(seat)s speaks.");
  const hasSpoken = pageData.spoken || claims?.length || questions?.length;
  return hasSpoken ? gettext("Seat %(seat)s has spoken.") : gettext("Seat %(seat)s says nothing.");
}

function getBallotTemplate({ poll, round }) {
  if (poll === "sheriff") return round > 1 ? gettext("Sheriff vote, second ballot") : gettext("Sheriff vote");
  return round > 1 ? gettext("Exile vote, second ballot") : gettext("Exile vote");
}

function getShotTemplate() {
  return SHOOTER_ROLE === "hunter"
    ? gettext("Seat %(seat)s is the hunter, and shoots seat %(target)s.")
    : gettext("Seat %(seat)s shoots seat %(target)s.");
}

function getDuelTemplate({ wolf }) {
  return wolf
    ? gettext("Seat %(seat)s is the knight, and duels seat %(target)s: a wolf, who dies. The day ends with no vote.")
    : gettext("Seat %(seat)s is the knight, and duels seat %(target)s: not a wolf. The knight dies.");
}

function getSelfDestructTemplate({ target }) {
  return target
    ? gettext(
        "Seat %(seat)s is the white wolf king. It self-destructs and takes seat %(target)s along. The day ends with no vote.",
      )
    : gettext("Seat %(seat)s is a wolf, and self-destructs. The day ends with no vote.");
}

const WINNER_MESSAGES = { village: gettext("The village wins"), wolves: gettext("The wolves win") };

/** Maps an event kind to `[tone, iconName, getTemplate]`. `tone` selects the colour in events.css. */
const EVENT_FORMATS = {
  role: [
    "info",
    "eye",
    (event) => format(gettext("Seat %(seat)s is dealt: %(role)s."), { seat: event.seat, role: ROLE_NAMES[event.role] }),
  ],
  night: [
    "info",
    "moon",
    () =>
      pageData.spoken
        ? gettext("Night falls. Keep silent, and keep your screen to yourself.")
        : gettext("Night falls. Everyone, close your eyes."),
  ],
  daybreak: ["info", "sun", () => gettext("Day breaks. The village elects a sheriff before it hears who died.")],
  wolf_pick: [
    "wolf",
    "claw",
    (event) =>
      event.target ? gettext("Seat %(seat)s picks seat %(target)s.") : gettext("Seat %(seat)s picks nobody."),
  ],
  wolf_target: [
    "wolf",
    "claw",
    (event) => (event.target ? gettext("The wolves attack seat %(target)s.") : gettext("The wolves attack nobody.")),
  ],
  check: [
    "seer",
    "eye",
    (event) => (event.wolf ? gettext("Seat %(target)s is a wolf.") : gettext("Seat %(target)s is not a wolf.")),
  ],
  potion: [
    "witch",
    "flask",
    (event) =>
      event.action === "witch_save"
        ? gettext("The antidote goes to seat %(target)s.")
        : gettext("The poison goes to seat %(target)s."),
  ],
  candidates: [
    "sheriff",
    "flag",
    (event) =>
      event.seats.length ? gettext("Standing for sheriff: %(seats)s.") : gettext("Nobody stands for sheriff."),
  ],
  withdrawn: [
    "sheriff",
    "flag",
    (event) =>
      event.seats.length ? gettext("Withdrawn from the race: %(seats)s.") : gettext("No candidate withdraws."),
  ],
  sheriff: ["sheriff", "star", getSheriffTemplate],
  direction: [
    "sheriff",
    "star",
    (event) =>
      event.direction === "left"
        ? gettext("The sheriff starts to the left, counting down.")
        : gettext("The sheriff starts to the right, counting up."),
  ],
  dawn: ["death", "sun", getDawnTemplate],
  order: ["info", "speech", getOrderTemplate],
  speech: ["speech", "speech", getSpeechTemplate],
  ballots: ["vote", "ballot", getBallotTemplate],
  tie: ["vote", "ballot", () => gettext("A tie between seats %(seats)s. There will be a second ballot.")],
  exile: [
    "death",
    "grave",
    (event) => (event.seat ? gettext("Seat %(seat)s is exiled.") : gettext("Nobody is exiled today.")),
  ],
  protect: [
    "guard",
    "shield",
    (event) => (event.target ? gettext("The guard protects seat %(target)s.") : gettext("The guard protects nobody.")),
  ],
  idiot_revealed: [
    "sheriff",
    "eye",
    () => gettext("Seat %(seat)s is the idiot, and survives the vote. It may still speak, but no longer votes."),
  ],
  shot: ["death", "aim", getShotTemplate],
  duel: ["death", "sword", getDuelTemplate],
  self_destruct: ["death", "claw", getSelfDestructTemplate],
  game_over: [
    "info",
    "flag",
    (event) => WINNER_MESSAGES[event.winner] ?? gettext("No winner: nobody died for three days"),
  ],
};

function formatFieldValue(value) {
  if (typeof value === "boolean") return value ? gettext("yes") : gettext("no");
  if (Array.isArray(value)) return value.map(formatFieldValue).join(", ");
  return typeof value === "string"
    ? Object.hasOwn(ROLE_NAMES, value)
      ? ROLE_NAMES[value]
      : value
    : JSON.stringify(value);
}

/** Lists the fields of a plug-in's event or claim: "Seat 3 · Peek → Seat 5 · Armed: yes". */
function formatUnknownPayload({ kind, seat, target, day, n, by, text, ...fields }) {
  const targetSuffix = target == null ? "" : ` → ${target ? formatSeatName(target) : gettext("Nobody")}`;
  const details = Object.entries(fields).map(
    ([name, value]) => `${formatIdentifier(name)}: ${formatFieldValue(value)}`,
  );
  return [seat && formatSeatName(seat), getActionName(null, kind) + targetSuffix, ...details]
    .filter(Boolean)
    .join(" · ");
}

/** Returns `{tone, icon, sentence}`. */
export function describeEvent(event) {
  if (!Object.hasOwn(EVENT_FORMATS, event.kind))
    return { tone: "plugin", icon: "star", sentence: formatUnknownPayload(event) };
  const [tone, iconName, getTemplate] = EVENT_FORMATS[event.kind];
  const nobodyDied = tone === "death" && !(event.seat ?? event.dead?.length);
  return { tone: nobodyDied ? "info" : tone, icon: iconName, sentence: formatEventTemplate(getTemplate(event), event) };
}

const CLAIM_FORMATTERS = {
  role: ({ role }) => [getRoleTone(role), format(gettext("Claims %(role)s"), { role: ROLE_NAMES[role] ?? role })],
  check: (claim) => [
    claim.wolf ? "bad" : "good",
    format(gettext("Checked %(target)s: %(result)s"), { ...claim, result: getCheckResultName(claim.wolf) }),
  ],
  saved: (claim) => ["witch", format(gettext("Saved %(target)s"), claim)],
  poisoned: (claim) => ["witch", format(gettext("Poisoned %(target)s"), claim)],
  protected: (claim) => ["god", format(gettext("Protected %(target)s"), claim)],
  suspect: (claim) => ["", format(gettext("Suspects %(target)s"), claim)],
  trust: (claim) => ["", format(gettext("Trusts %(target)s"), claim)],
  vote: (claim) => ["", format(gettext("Will vote %(target)s"), claim)],
};

const QUESTION_TEMPLATES = {
  role: gettext("Asks %(target)s: role?"),
  vote: gettext("Asks %(target)s: vote?"),
  check: gettext("Asks %(target)s: checks?"),
  opinion: gettext("Asks %(target)s: view of %(about)s?"),
  reason: gettext("Asks %(target)s: reason about %(about)s?"),
};

/** Returns `[tone, label]` for a claim or a question. */
export function describeAnnotation(item) {
  if (item.topic) return ["question", format(QUESTION_TEMPLATES[item.topic], item)];
  return CLAIM_FORMATTERS[item.kind]?.(item) ?? ["", formatUnknownPayload(item)];
}

/** `items` are claims and questions. */
export function createClaimChips(items) {
  const chips = items.map(describeAnnotation).map(([tone, text]) => createElement(`span.badge.${tone}`, {}, text));
  return chips.length > 0 && createElement("div.chips", {}, chips);
}

export const createSpeechChips = ({ claims = [], questions = [], hidden }) =>
  !hidden && createClaimChips([...claims, ...questions]);

export function createSeatChip(seat, seats, suffix) {
  return createElement(
    "span.seat-chip",
    { title: getDisplayName(seats[seat]) },
    createPortrait(seats[seat].picture),
    createElement("b", {}, seat),
    suffix,
  );
}

export function createByline({ seat, substitute }, seats) {
  const label = substitute ? gettext("AI standing in") : seats[seat].kind !== "person" && gettext("AI");
  const aiLabel = label && createElement("small", { title: seats[seat].name }, ` · ${label}`);
  return createElement(
    "p.byline",
    {},
    createElement("b", {}, formatSeatName(seat)),
    " ",
    createElement("bdi", {}, getDisplayName(seats[seat])),
    aiLabel,
  );
}

/** `sheriff` is the seat that held the badge when the poll closed. */
export function createPollTable(ballots, seats, sheriff) {
  const createVoterChip = (seat) => createSeatChip(seat, seats, seat === sheriff && createElement("small", {}, "×1.5"));
  const createRow = ({ target, voters, total }) =>
    createElement(
      "tr",
      {},
      createElement("th", { scope: "row" }, target ? createSeatChip(target, seats) : gettext("Abstained")),
      createElement("td.poll-total", {}, target ? total : ""),
      createElement("td", {}, createElement("div.chips", {}, voters.map(createVoterChip))),
    );
  const headings = [pgettext("ballot", "For"), gettext("Votes"), gettext("Voters")];
  return createElement(
    "table.poll",
    {},
    createElement(
      "thead",
      {},
      createElement(
        "tr",
        {},
        headings.map((heading) => createElement("th", { scope: "col" }, heading)),
      ),
    ),
    createElement("tbody", {}, tallyVotes(ballots, sheriff).map(createRow)),
  );
}

/** Returns the event's sentence, followed by its speech text or vote totals. */
export function getScreenReaderText(event, sheriff) {
  const formatRow = ({ target, voters, total }) =>
    target
      ? format(gettext("Seat %(target)s has %(total)s, from %(voters)s."), {
          target,
          total,
          voters: formatSeatList(voters),
        })
      : format(gettext("Abstained: %(voters)s."), { voters: formatSeatList(voters) });
  const details = event.kind === "ballots" ? tallyVotes(event, sheriff).map(formatRow) : [event.text ?? ""];
  return [describeEvent(event).sentence, ...details].join(" ");
}

/** Returns an `li` for a feed. `language` is the game's language, which may differ from the page's. */
export function createEventNode(event, { seats, sheriff, language }) {
  const { tone, icon: iconName, sentence } = describeEvent(event);
  const createItem = (...children) =>
    createElement(`li.event.${isSecretEvent(event) ? "secret" : ""}`, { "data-tone": tone }, children);
  const textNode = event.text && createElement("p.words", { lang: language }, event.text);
  if (tone === "speech" && textNode) {
    return createItem(
      createPortrait(seats[event.seat].picture, "small"),
      createElement("div", {}, createByline(event, seats), textNode, createSpeechChips(event)),
    );
  }
  const poll = event.kind === "ballots" && createPollTable(event, seats, sheriff);
  return createItem(
    createIcon(iconName),
    createElement("div", {}, createElement("p", {}, sentence), textNode || null, poll, createSpeechChips(event)),
  );
}
