// Reloads the review page, with increasing delay, while the review is pending.

const firstLoadTime = Number(sessionStorage.getItem(location.pathname) ?? Date.now());
sessionStorage.setItem(location.pathname, firstLoadTime);
setTimeout(() => location.reload(), Math.min(30_000, 1000 + (Date.now() - firstLoadTime) / 2));
