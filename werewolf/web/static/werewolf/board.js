// The game's board, read from the page data. Other modules ask for a role's side or category, so plug-in roles work.

import { byId } from "../site/dom.js";

export const pageData = JSON.parse(byId("page-data").textContent);

/** Maps each role on the board to `{name, side, categories, rules, actions}`. */
export const ROLES = pageData.roles;

const seatCount = Object.values(pageData.board.roles).reduce((sum, count) => sum + count);
export const SEATS = Array.from({ length: seatCount }, (_, index) => index + 1);

/** `wolf` also denotes a wolf whose exact role is unknown, so it need not be on the board. */
export const isWolfRole = (role) => role === "wolf" || ROLES[role]?.side === "wolves";

export const listRolesIn = (category) => Object.keys(ROLES).filter((role) => ROLES[role].categories.includes(category));

/** The role that a shot reveals, or null if several roles on the board can shoot. */
export const SHOOTER_ROLE = listRolesIn("shooter").length === 1 ? listRolesIn("shooter")[0] : null;

/** Returns the CSS class that colours a role's tags and badges. */
export function getRoleTone(role) {
  if (isWolfRole(role)) return "wolf";
  if (role === "seer" || role === "witch") return role;
  return listRolesIn("villager").includes(role) ? "villager" : "god";
}
