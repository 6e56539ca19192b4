// The dialog that adds or changes one claim or question.

import { byId, createElement, replaceChildren } from "../../site/dom.js";
import { ROLES, SEATS } from "../board.js";
import { describeAnnotation } from "../events.js";
import { createSeatPicker, markSelectedSeat } from "./seat-picker.js";

const PLACEHOLDER = "…";

/** Each type has the `constants` of its items, and the `fields` that the speaker chooses. */
function listItemTypes(claimKinds) {
  const claimTypes = claimKinds.flatMap((kind) =>
    kind === "check"
      ? [true, false].map((wolf) => ({ constants: { kind, wolf }, fields: ["target"] }))
      : { constants: { kind }, fields: [kind === "role" ? "role" : "target"] },
  );
  return [
    ...claimTypes,
    ...["role", "vote", "check"].map((topic) => ({ constants: { topic }, fields: ["target"] })),
    ...["opinion", "reason"].map((topic) => ({ constants: { topic }, fields: ["target", "about"] })),
  ];
}

function buildItem({ constants, fields }, values) {
  return { ...constants, ...Object.fromEntries(fields.map((name) => [name, values[name] ?? PLACEHOLDER])) };
}

function createToggle(label, onclick) {
  return createElement("button.secondary.small", { type: "button", onclick }, label);
}

/** `item` is null for a new one. `onSave` receives the result, unless the dialog is dismissed. */
export function openClaimDialog({ page, ownSeat }, item, onSave) {
  const types = listItemTypes(page.claimKinds);
  const values = { ...item };
  let type = types.find(({ constants }) => Object.entries(constants).every(([name, value]) => values[name] === value));

  const setValue = (name, value) => {
    values[name] = value;
    renderDialog();
  };
  const typeButtons = types.map((each) =>
    createToggle(describeAnnotation(buildItem(each, {}))[1], () => {
      type = each;
      if (type.constants.topic && values.target === ownSeat) delete values.target;
      renderDialog();
    }),
  );
  const roleButtons = Object.entries(ROLES).map(([role, { name }]) => createToggle(name, () => setValue("role", role)));
  const inputs = {
    role: createElement("div.chips", {}, roleButtons),
    target: createSeatPicker(SEATS, (seat) => setValue("target", seat)),
    about: createSeatPicker(SEATS, (seat) => setValue("about", seat), pgettext("a seat", "About")),
  };
  const saveButton = byId("save-claim");

  function renderDialog() {
    typeButtons.forEach((button, index) => (button.ariaPressed = String(types[index] === type)));
    roleButtons.forEach((button, index) => (button.ariaPressed = String(Object.keys(ROLES)[index] === values.role)));
    for (const name of ["target", "about"]) markSelectedSeat(inputs[name], values[name]);
    for (const [name, input] of Object.entries(inputs)) input.hidden = !type?.fields.includes(name);
    inputs.target.querySelector(`[value="${ownSeat}"]`).disabled = Boolean(type?.constants.topic);
    saveButton.disabled = !type?.fields.every((name) => values[name]);
    saveButton.textContent = type ? describeAnnotation(buildItem(type, values))[1] : gettext("Confirm");
  }

  replaceChildren(byId("claim-types"), typeButtons);
  replaceChildren(byId("claim-inputs"), Object.values(inputs));
  saveButton.onclick = () => {
    byId("claim-dialog").close();
    onSave(buildItem(type, values));
  };
  renderDialog();
  byId("claim-dialog").showModal();
}
