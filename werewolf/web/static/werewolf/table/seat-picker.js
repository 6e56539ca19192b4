// A group of numbered buttons for selecting one seat.

import { createElement } from "../../site/dom.js";

const MAX_NARROW_COLUMNS = 7;

/**
 * On a narrow screen, more than MAX_NARROW_COLUMNS cells wrap to two rows. `label` takes the first cell. Seat 0 is
 * nobody.
 */
export function createSeatPicker(seats, onSeatClick, label = null) {
  const cells = [
    label && createElement("span", {}, label),
    ...seats.map((seat) =>
      createElement(
        "button.secondary",
        { type: "button", value: seat, onclick: () => onSeatClick(seat) },
        seat || gettext("Nobody"),
      ),
    ),
  ].filter(Boolean);
  const picker = createElement("div.picker", { "role": "group", "aria-label": gettext("Choose a seat") }, cells);
  picker.style.setProperty("--columns", cells.length);
  picker.style.setProperty("--narrow-columns", Math.ceil(cells.length / (cells.length > MAX_NARROW_COLUMNS ? 2 : 1)));
  return picker;
}

export function markSelectedSeat(picker, seat) {
  for (const button of picker.querySelectorAll("button")) button.ariaPressed = String(Number(button.value) === seat);
}
