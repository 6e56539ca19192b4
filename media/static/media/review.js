// Polls the review page while pictures are pending. Only pending cards are replaced, so unsaved prompt edits are kept.

const POLL_INTERVAL_MS = 1500;
const listPendingCards = () => [...document.querySelectorAll("[data-pending]")];

async function refreshPendingCards() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const card of listPendingCards()) {
    const updatedCard = page.getElementById(card.id);
    if (!updatedCard) card.remove();
    else if (updatedCard.dataset.pending !== card.dataset.pending) card.replaceWith(updatedCard);
  }
  const progress = document.getElementById("progress");
  const progressText = page.getElementById("progress").textContent;
  if (progress.textContent !== progressText) progress.textContent = progressText;
}

while (listPendingCards().length) {
  await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
  await refreshPendingCards().catch(() => {}); // Ignore network errors: jobs survive a server restart.
}
