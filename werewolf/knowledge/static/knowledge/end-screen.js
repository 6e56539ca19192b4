// Fills the end screen's "What the AI learned" once that screen is shown.

const PENDING_STATUS = 202;
const NO_REVIEW_STATUS = 204;
const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 30000;

const section = document.getElementById("learned");
const lessons = document.getElementById("learned-lessons");
let shownHtml = "";

async function loadLessons(retryMs) {
  const response = await fetch(section.dataset.url).catch(() => null);
  const isRefused = response?.redirected || (response?.status >= 400 && response.status < 500);
  if (isRefused || response?.status === NO_REVIEW_STATUS) {
    section.hidden = true;
    return;
  }
  const html = response?.ok ? await response.text().catch(() => "") : "";
  // The server renders and escapes this fragment.
  if (html && html !== shownHtml) lessons.innerHTML = shownHtml = html;
  if (!html || response.status === PENDING_STATUS)
    setTimeout(() => loadLessons(Math.min(1.5 * retryMs, MAX_RETRY_MS)), retryMs);
}

// The section has no size while the end screen is hidden.
const observer = new ResizeObserver(() => {
  if (!section.offsetHeight) return;
  observer.disconnect();
  loadLessons(FIRST_RETRY_MS);
});
observer.observe(section);
