// DOM construction helpers. Strings become text nodes, so markup in a name or a speech is never parsed.

/** `createElement("p.notice.error", {role: "alert", onclick}, "text", node, [more])`. Null and false are left out. */
export function createElement(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") ? value != null : value != null && value !== false)
      node.setAttribute(name, value);
  }
  return replaceChildren(node, ...children);
}

/** Replace the children of `node`. Arrays are flattened; null and false are omitted. */
export function replaceChildren(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

export const byId = (id) => document.getElementById(id);

/** `format(gettext("Seat %(seat)s"), {seat: 3})`. */
export const format = (text, values) => interpolate(text, values, true);
