// Evaluated in the table or replay page. Returns `[fault, html]` pairs.
() => {
  const queryVisible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const intersects = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const parts = queryVisible(
    ".seat-portrait, .seat-number, .seat-badge, .seat-role, .seat-name, .tag, .ring-centre",
  ).map((node) => ({
    node,
    owner: node.closest(".seat"),
    box: node.getBoundingClientRect(),
  }));
  const faults = {
    overlapping: parts
      .filter((a) => parts.some((b) => a.owner !== b.owner && intersects(a.box, b.box)))
      .map((a) => a.node),
    clipped: queryVisible(".tag, .scene button:not(.seat), html").filter(
      (node) => node.scrollWidth > node.clientWidth + 1,
    ),
    smallText: queryVisible(".seat span, .turn *").filter((node) => parseFloat(getComputedStyle(node).fontSize) < 12),
    smallTarget: queryVisible(".scene button").filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 32),
  };
  scrollTo(0, document.body.scrollHeight);
  faults.offScreen = queryVisible("#clock").filter((node) => node.getBoundingClientRect().top < 0);
  scrollTo(0, 0);
  return Object.entries(faults).flatMap(([name, nodes]) => nodes.map((node) => [name, node.outerHTML.slice(0, 120)]));
};
