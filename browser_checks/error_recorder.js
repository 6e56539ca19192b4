// Appends each error to the JSON array at `sessionStorage.errors`, which outlasts navigation.
{
  sessionStorage.errors ??= "[]";
  const recordError = (description) => {
    const errors = [...JSON.parse(sessionStorage.errors), `${location.pathname}: ${description}`];
    sessionStorage.errors = JSON.stringify(errors);
  };
  // The capture phase also receives the errors of resources, which do not bubble.
  addEventListener(
    "error",
    ({ message, filename, lineno, target }) =>
      recordError(message ? `${message} (${filename}:${lineno})` : `Failed to load ${target.outerHTML}`),
    { capture: true },
  );
  addEventListener("unhandledrejection", ({ reason }) => recordError(`${reason}\n${reason?.stack}`));
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    recordError(`${violatedDirective} blocked ${blockedURI}`),
  );
  const logError = console.error;
  console.error = (...values) => {
    recordError(values.join(" "));
    logError(...values);
  };
}
