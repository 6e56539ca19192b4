// Renders the player's private information: the role card, pack, check results and potions.

import { byId, createElement, format, replaceChildren } from "../../site/dom.js";
import { ROLES } from "../board.js";
import { createPortrait, formatSeatList, getCheckResultName, getRolePictureUrl, ROLE_NAMES } from "../labels.js";

function formatPackmates({ gameState, ownSeat }) {
  const packmateSeats = [...gameState.secretRoles.keys()].filter((seat) => seat !== ownSeat);
  return packmateSeats.length > 0 && format(gettext("Pack: %(seats)s"), { seats: formatSeatList(packmateSeats) });
}

/** With `faceUp` false, the role stays hidden until the player flips the card. */
export function openRoleCard(table, faceUp) {
  const { role } = table.view;
  const dialog = byId("role-dialog");
  const setFaceUp = (isFaceUp) => {
    dialog.classList.toggle("face-up", isFaceUp);
    byId("role-card").ariaPressed = String(isFaceUp);
  };
  byId("role-face").src = getRolePictureUrl(role, "large");
  byId("role-card").onclick = () => setFaceUp(!dialog.matches(".face-up"));
  byId("role-turn-over").onclick = () => {
    setFaceUp(true);
    byId("role-done").focus({ preventScroll: true });
  };
  replaceChildren(byId("role-name"), ROLE_NAMES[role]);
  replaceChildren(
    byId("role-text"),
    formatPackmates(table) && createElement("p.bad", {}, createElement("b", {}, formatPackmates(table))),
    createElement("p", {}, ROLES[role].rules),
  );
  setFaceUp(faceUp);
  dialog.showModal();
}

function getPotionBadges({ potions, victim, isNight, isOver }) {
  const [saved, poisoned] = [potions.witch_save, potions.witch_poison];
  return [
    isNight && !isOver && victim && ["bad", format(gettext("Attacked: %(victim)s"), { victim })],
    saved ? ["", format(gettext("Saved %(target)s"), { target: saved })] : ["good", gettext("Antidote")],
    poisoned
      ? ["", format(gettext("Poisoned %(target)s"), { target: poisoned })]
      : ["witch", pgettext("potion", "Poison")],
  ];
}

/** Shows the latest protection until it has ceased to restrict the guard's choice. */
function getProtectionBadge({ protections, day }) {
  const protection = protections.findLast((event) => event.day >= day - 1);
  return protection?.target && ["god", format(gettext("Protected %(target)s"), protection)];
}

/** Returns `[tone, text]` pairs. */
export function listPrivateFacts(table) {
  const { gameState, view } = table;
  return [
    formatPackmates(table) && ["bad", formatPackmates(table)],
    ...[...gameState.checks].map(([target, wolf]) => [
      wolf ? "bad" : "good",
      format(gettext("Checked %(target)s: %(result)s"), { target, result: getCheckResultName(wolf) }),
    ]),
    getProtectionBadge(gameState),
    ...(view.role === "witch" ? getPotionBadges(gameState) : []),
  ].filter(Boolean);
}

export function renderPrivateInfo(table) {
  const { gameState, view, concealed } = table;
  const hasRole = gameState.secretRoles.has(table.ownSeat);
  byId("secrets").hidden = !hasRole;
  if (!hasRole) return;
  const concealedLabel = table.peek ? gettext("Hold to see my role") : gettext("My role");
  const label = concealed ? concealedLabel : ROLE_NAMES[view.role];
  // Replacing the children while the button is held would cancel the touch.
  if (byId("my-role").textContent !== label)
    replaceChildren(
      byId("my-role"),
      createPortrait(getRolePictureUrl(concealed ? "back" : view.role, 40), "small"),
      label,
    );
  replaceChildren(
    byId("private-info"),
    !concealed && listPrivateFacts(table).map(([tone, text]) => createElement(`span.badge.${tone}`, {}, text)),
  );
}
