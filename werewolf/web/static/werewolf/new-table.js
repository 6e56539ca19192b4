// The new-table form: filters the boards by head count, and limits the other fields to the selected board.

import { byId, format } from "../site/dom.js";

const CUSTOM = "custom";
const form = byId("new-table");
const boards = JSON.parse(byId("board-groups").textContent).flatMap((group) => group.boards);
const queryAll = (selector) => [...form.querySelectorAll(selector)];
const getSelectedBoard = () => boards.find((board) => board.id === form.elements.board.value);

function getRoleCounts() {
  const readCount = (input) => [input.name.replace("count_", ""), input.valueAsNumber || 0];
  return getSelectedBoard()?.roles ?? Object.fromEntries(queryAll("[name^=count_]").map(readCount));
}

/** Disables the options of `select` that fail `isAllowed`. If one was selected, selects `fallbackValue`. */
function limitOptions(select, isAllowed, fallbackValue) {
  for (const option of select.options) option.hidden = option.disabled = !isAllowed(option.value);
  if (select.selectedOptions[0]?.disabled) select.value = fallbackValue;
}

function renderForm() {
  const { elements } = form;
  const selectedGroup = (form.querySelector("[name=board]:checked") ?? elements.board[0]).closest("[data-group]");
  for (const group of queryAll("[data-group]")) group.hidden = group !== selectedGroup;
  for (const button of queryAll("#head-counts button"))
    button.ariaPressed = String(button.value === selectedGroup.dataset.group);
  for (const input of queryAll("[name^=count_]")) input.disabled = elements.board.value !== CUSTOM;

  const rulesLink = selectedGroup.querySelector("a");
  if (rulesLink) rulesLink.search = new URLSearchParams({ board: elements.board.value });

  const counts = getRoleCounts();
  const seatCount = Object.values(counts).reduce((sum, count) => sum + count);
  byId("custom-total").textContent = format(gettext("Seats in all: %(count)s"), { count: seatCount });
  const maxOpenSeats = Math.max(0, seatCount - (elements.watch.checked ? 0 : 1));
  limitOptions(elements.open_seats, (value) => Number(value) <= maxOpenSeats, maxOpenSeats);
  limitOptions(elements.role, (role) => !role || (counts[role] > 0 && !elements.watch.checked), "");
  queryAll(".seat-choices select").forEach((select, index) => {
    select.parentNode.hidden = select.disabled = index >= seatCount;
  });
  const optionNames = getSelectedBoard()?.option_names;
  for (const node of queryAll("[data-board-option]"))
    node.hidden = Boolean(optionNames && !optionNames.includes(node.dataset.boardOption));
}

/** Once the host has chosen custom rules, the checkboxes keep their values when the board changes. */
function applyBoardDefaults() {
  const rules = getSelectedBoard()?.rules;
  if (!rules || form.elements.rules.value === CUSTOM) return;
  for (const checkbox of queryAll("[name=options]")) checkbox.checked = rules[checkbox.value];
}

for (const button of queryAll("#head-counts button")) {
  button.onclick = () => {
    const radios = queryAll(`[data-group="${button.value}"] [name=board]`);
    (radios.find((radio) => radio.checked) ?? radios.find((radio) => radio.defaultChecked) ?? radios[0]).click();
  };
}
form.addEventListener("input", ({ target }) => {
  if (target.name === "board") applyBoardDefaults();
  renderForm();
});
addEventListener("pageshow", renderForm); // The browser restores the fields after history navigation.
byId("head-counts").hidden = false;
// The rules page links here with a board's id as the fragment.

queryAll("[name=board]")
  .find((radio) => `#${radio.value}` === location.hash)
  ?.click();
renderForm();
