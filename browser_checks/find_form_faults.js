// Evaluated in a page. Posts each form with invalid text in every text field, and returns a fault for each reply that
// shows no error or has lost the text.
async () => {
  const TYPED_TEXT = "typed text";
  const faults = [];
  for (const form of document.querySelectorAll("form[method=post]")) {
    const names = [...form.elements]
      .filter((field) => ["text", "textarea"].includes(field.type) && field.name && !field.disabled)
      .map((field) => field.name);
    if (!names.length) continue;
    const body = new FormData(form);
    for (const name of names) body.set(name, `${TYPED_TEXT}\0`); // Django's text fields refuse NUL.
    const response = await fetch(form.getAttribute("action") || location.href, { method: "POST", body });
    const reply = new DOMParser().parseFromString(await response.text(), "text/html");
    const isLost = (name) => ![...reply.getElementsByName(name)].some(({ value }) => value.startsWith(TYPED_TEXT));
    if (!reply.querySelector(":is(.errorlist, .error):not([hidden], noscript *)")) faults.push(`No error for ${names}`);
    if (names.some(isLost)) faults.push(`Lost the text of ${names.filter(isLost)}`);
  }
  return faults;
};
