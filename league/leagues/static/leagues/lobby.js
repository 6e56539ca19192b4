// Polls the lobby's game lists. Each request is authorised, so the page reloads after a removal or a sign-out.

const POLL_INTERVAL_MS = 2000;
const gameLists = document.getElementById("tables");
let renderedHtml = null;

async function refreshGameLists() {
  const response = await fetch(gameLists.dataset.source, { signal: AbortSignal.timeout(5 * POLL_INTERVAL_MS) });
  if (response.status === 404 || response.redirected) return location.reload();
  const html = await response.text();
  if (!response.ok || html === renderedHtml) return;
  const focusedHref = gameLists.contains(document.activeElement) && document.activeElement.href;
  gameLists.innerHTML = renderedHtml = html; // Rendered and escaped by the server's template.
  [...gameLists.querySelectorAll("a")].find((link) => link.href === focusedHref)?.focus({ preventScroll: true });
}

async function pollGameLists() {
  // A failed request is retried at the next poll.
  if (!document.hidden) await refreshGameLists().catch(() => {});
  setTimeout(pollGameLists, POLL_INTERVAL_MS);
}

setTimeout(pollGameLists, POLL_INTERVAL_MS);
