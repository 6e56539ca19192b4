// A page restored from the history holds keys that may be used, so its forms would lead to their earlier results.
addEventListener("pageshow", (event) => {
  const [navigation] = performance.getEntriesByType("navigation");
  if (!event.persisted && navigation?.type !== "back_forward") return;
  for (const input of document.querySelectorAll('input[name="idempotency_key"]')) {
    input.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
  }
});
