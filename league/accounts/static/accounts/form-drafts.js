// Restores what was typed into a form after an interruption: a sign-in, an error page or a change of language.
// The draft is kept in this tab's session storage, and holds no password, file or hidden field.

const STORAGE_KEY = "form-draft";
const SKIPPED_TYPES = new Set(["password", "hidden", "file", "submit", "button", "fieldset"]);

const isToggle = (field) => field.type === "checkbox" || field.type === "radio";
const getFieldKey = (field) => (isToggle(field) ? `${field.name}=${field.value}` : field.name);
const listFields = () =>
  [...document.querySelectorAll('main form[method="post"] [name]')].filter(
    (field) => !SKIPPED_TYPES.has(field.type) && !field.multiple && field.autocomplete !== "new-password",
  );

const readDraft = () => JSON.parse(sessionStorage.getItem(STORAGE_KEY));
const writeDraft = (draft) => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(draft));

function saveDraft(event) {
  const values = listFields().map((field) => [getFieldKey(field), isToggle(field) ? field.checked : field.value]);
  // A form outside the main content, such as the language switch, reloads the page without submitting its fields.
  writeDraft({ url: location.pathname + location.search, values, isInterrupted: !event.target.closest("main") });
}

function restoreDraft(draft) {
  const values = new Map(draft.values);
  for (const field of listFields()) {
    const property = isToggle(field) ? "checked" : "value";
    const value = values.get(getFieldKey(field));
    if (value === undefined || value === field[property]) continue;
    field[property] = value;
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

const draft = readDraft();
const isDraftPage = draft?.url === location.pathname + location.search;
const isInterruption = document.body.classList.contains("keeps-form-draft") && !(isDraftPage && listFields().length);
if (draft?.values.length && isInterruption) {
  writeDraft({ ...draft, isInterrupted: true });
} else {
  if (isDraftPage && draft.isInterrupted) restoreDraft(draft);
  sessionStorage.removeItem(STORAGE_KEY);
  addEventListener("submit", saveDraft);
}
