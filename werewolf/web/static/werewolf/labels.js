// Translated labels for roles, phases and seats, and factories for portraits and icons.

import { createElement, format } from "../site/dom.js";
import { pageData, ROLES } from "./board.js";

export const ROLE_NAMES = {
  wolf: gettext("Wolf"),
  ...Object.fromEntries(Object.entries(ROLES).map(([role, { name }]) => [role, name])),
};

export const PHASE_NAMES = {
  ...pageData.phases,
  "setup": gettext("The deal"),
  "night": gettext("The village sleeps"),
  "day-sheriff-run": gettext("Standing for sheriff"),
  "day-sheriff-speech": gettext("Campaign speeches"),
  "day-sheriff-quit": gettext("Last call to withdraw"),
  "day-sheriff-vote": gettext("Sheriff vote"),
  "dawn": gettext("Dawn"),
  "night-hunter": gettext("The dead take their leave"),
  "day-hunter": gettext("The dead take their leave"),
  "day-direct": gettext("Speaking order"),
  "day-speech": gettext("Discussion"),
  "day-vote": gettext("Exile vote"),
  "last-words": gettext("Last words"),
  "sheriff-pass": gettext("Passing the badge"),
  "gameover": gettext("Game over"),
};

export const DEATH_CAUSE_NAMES = {
  dawn: gettext("Died at night"),
  exile: gettext("Exiled"),
  shot: gettext("Shot"),
  self_destruct: gettext("Self-destructed"),
  taken: gettext("Taken along by a self-destruct"),
  duel: gettext("Died in a duel"),
  other: gettext("Out of the game"),
};

/** Converts a plug-in's untranslated identifier, such as `night_visit`, to "Night visit". */
export const formatIdentifier = (identifier) =>
  identifier.replaceAll(/[_-]/g, " ").replace(/^./, (letter) => letter.toUpperCase());

/** Prefers the label that `role` defines. With a null `role`, any role on the board may supply it. */
export const getActionName = (role, action) =>
  [ROLES[role], ...Object.values(ROLES)].find((details) => details?.actions[action])?.actions[action] ??
  formatIdentifier(action);

export const getDisplayName = ({ name, nickname }) => nickname ?? name;
export const getCheckResultName = (isWolf) =>
  isWolf ? pgettext("check result", "wolf") : pgettext("check result", "good");
export const formatSeatName = (seat) => format(gettext("Seat %(seat)s"), { seat });
export const formatDayName = (day, isNight) =>
  format(isNight ? gettext("Night %(day)s") : gettext("Day %(day)s"), { day });

// The narrow style omits the conjunction in Chinese: 3、5、8号.
const { lang } = document.documentElement;
const LIST_FORMAT = new Intl.ListFormat(lang, { style: lang.startsWith("zh") ? "narrow" : "long" });
export const formatSeatList = (seats) => LIST_FORMAT.format(seats.map(String));

export const getRolePictureUrl = (role, size) => `/pictures/role/${role}/${size}/`;
export const createPortrait = (src, className = "") =>
  createElement(`img.avatar.${className}`, { loading: "lazy", src, alt: "", width: 96, height: 96 });

export function createIcon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = svg.appendChild(document.createElementNS(svg.namespaceURI, "use"));
  use.setAttribute("href", new URL(`icons.svg#${name}`, import.meta.url));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  return svg;
}
