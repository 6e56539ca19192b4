// A room's page: polls its state, and sends the commands of its buttons, menus and chat form.

import { callApi } from "../site/api.js";
import { byId } from "../site/dom.js";

const POLL_INTERVAL_MS = 1500;
const page = byId("room").dataset;
const renderedHtml = {};
let latestRequestNumber = 0;
let messageKey = createMessageKey();

// `crypto.randomUUID` exists only in a secure context, which a club's local network is not.
function createMessageKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function showError(text) {
  Object.assign(byId("room-error"), { textContent: text, hidden: !text });
  if (text) byId("room-error").scrollIntoView({ block: "nearest" });
}

function renderFragment(id, html) {
  const node = byId(id);
  const focused = node?.contains(document.activeElement) ? document.activeElement : null;
  if (!node || html === renderedHtml[id] || focused?.matches("select")) return; // Its menu may be open.
  node.innerHTML = renderedHtml[id] = html; // Rendered and escaped by the server's template.
  node.scrollTop = node.scrollHeight;
  if (focused?.id) byId(focused.id)?.focus({ preventScroll: true });
}

async function refreshRoom() {
  const requestNumber = ++latestRequestNumber;
  const state = await callApi(page.stateUrl).catch(() => null);
  if (requestNumber !== latestRequestNumber) return;
  byId("room-offline").hidden = Boolean(state);
  if (!state) return;
  const hasJustStarted = page.status === "waiting" && state.standing !== "queued";
  if (state.status === "running" && state.table_url && (state.is_seated || hasJustStarted))
    return location.replace(state.table_url);
  const isOutdated = state.game !== page.game || state.status !== page.status || state.standing !== page.standing;
  if (isOutdated && !byId("id_name")?.value && !byId("message-text")?.value) return location.replace(location.pathname);
  for (const [id, html] of Object.entries(state.fragments)) renderFragment(id, html);
}

/** Resolves to true if the command succeeded. */
async function sendCommand({ question, ...command }) {
  if (question && !confirm(question)) return (await refreshRoom(), false);
  const isSuccessful = await callApi(page.commandsUrl, command).then(
    () => (showError(""), true),
    (error) => (showError(error.message), false),
  );
  if (!isSuccessful) delete renderedHtml["room-table"]; // Resets a menu to the stored value.
  await refreshRoom();
  return isSuccessful;
}

async function pollRoom() {
  if (!document.hidden) await refreshRoom();
  setTimeout(pollRoom, POLL_INTERVAL_MS);
}

// The data attributes of a button or an option are the fields of its command, and an optional `question` to confirm.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-command]");
  if (button) sendCommand({ ...button.dataset });
});
document.addEventListener("change", ({ target }) => {
  const command = target.selectedOptions?.[0].dataset;
  if (!command?.command) return;
  target.blur();
  delete renderedHtml["room-table"];
  sendCommand({ ...command });
});
document.addEventListener("visibilitychange", () => document.hidden || refreshRoom());
byId("message-text")?.addEventListener("input", () => (messageKey = createMessageKey()));
byId("message-form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const field = byId("message-text");
  const text = field.value;
  if ((await sendCommand({ command: "chat", text, key: messageKey })) && field.value === text) field.value = "";
});
pollRoom();
