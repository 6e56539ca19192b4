// A REST client for pages, authenticated by the session cookie.

const TIMEOUT_MS = 15_000;

/** GET `url`, or POST `body` to it as JSON. Rejects with an Error whose message can be shown to the user. */
export async function callApi(url, body) {
  const csrfToken = document.querySelector("[name=csrfmiddlewaretoken]")?.value;
  const postOptions = {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken },
  };
  const networkErrorMessage = gettext("The server cannot be reached. Try again in a moment.");
  const response = await fetch(url, { ...(body && postOptions), signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() =>
    Promise.reject(new Error(networkErrorMessage)),
  );
  const responseBody = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(responseBody.detail ?? networkErrorMessage);
  return responseBody;
}
