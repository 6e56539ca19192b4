/** The SVG counterpart of `createElement`: `createSvgElement("path.outline", {d}, ...children)`. */
export function createSvgElement(selector, attributes = {}, ...children) {
  const [tagName, ...classes] = selector.split(".");
  const node = document.createElementNS("http://www.w3.org/2000/svg", tagName);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
