// Renders the completed rounds as a chart and as a table.

import { byId, createElement, replaceChildren } from "../site/dom.js";
import { getPlayerName } from "./status_text.js";

const [WIDTH, HEIGHT, TOP, BASELINE] = [340, 124, 18, 104];
const MAX_LABELLED_ROUNDS = 8;

function createSvgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return replaceChildren(node, ...children);
}

/** Draws two bars per round. The round winner's bar is solid. */
function buildChart(results, totalRounds, sidesByPosition) {
  const roundWidth = WIDTH / totalRounds;
  const width = Math.min(24, roundWidth * 0.42);
  const maxBid = Math.max(1, ...results.flatMap((result) => [result.host_bid, result.guest_bid]));
  const labelled = totalRounds <= MAX_LABELLED_ROUNDS;
  const bars = results.flatMap((result) =>
    Object.entries(sidesByPosition).map(([position, side], index) => {
      const bid = result[`${side}_bid`];
      const height = Math.max(2, ((BASELINE - TOP) * bid) / maxBid);
      const [x, y] = [roundWidth * (result.round + 0.5) + (index - 1) * width, BASELINE - height];
      const lost = ![side, "draw"].includes(result.round_winner);
      return createSvgElement(
        "g",
        { class: lost ? `${position} lost` : position },
        createSvgElement("rect", { x: x + width / 16, y, width: (width * 7) / 8, height, rx: width / 8 }),
        labelled && createSvgElement("text", { x: x + width / 2, y: y - 5 }, bid),
      );
    }),
  );
  const ticks = Array.from({ length: totalRounds }, (_, index) => index + 1)
    .filter((number) => labelled || number % 5 === 0)
    .map((number) =>
      createSvgElement("text", { x: roundWidth * (number - 0.5), y: HEIGHT - 4, class: "tick" }, number),
    );
  const label = gettext("Both bids of each round. The table below has the same numbers.");
  const axis = createSvgElement("line", { x1: 0, x2: WIDTH, y1: BASELINE + 2, y2: BASELINE + 2 });
  return createSvgElement(
    "svg",
    { "viewBox": `0 0 ${WIDTH} ${HEIGHT}`, "role": "img", "aria-label": label },
    axis,
    bars,
    ticks,
  );
}

function buildRow(result, sides) {
  return createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, `${result.round + 1} ${result.verified ? "✓" : "✗"}`),
    sides.map((side) =>
      createElement(side === result.round_winner ? "td.number.lower" : "td.number", {}, result[`${side}_bid`]),
    ),
    createElement("td.number", {}, sides.map((side) => result[`${side}_score`]).join("–")),
  );
}

export function showHistory(view, results, sidesByPosition) {
  const sides = Object.values(sidesByPosition);
  const verified = results.every((result) => result.verified);
  byId("history").hidden = !results.length;
  replaceChildren(byId("chart"), buildChart(results, view.total_rounds, sidesByPosition));
  byId("verification").className = verified ? "good" : "bad";
  byId("verification").textContent = verified
    ? gettext("This page checked every bid against its seal")
    : gettext("A round does not fit its sealed bids");
  const headings = [...sides.map((side) => getPlayerName(view, side)), gettext("Score")].map((text) =>
    createElement("th.number", {}, text),
  );
  replaceChildren(
    byId("rounds"),
    createElement("thead", {}, createElement("tr", {}, createElement("th", {}, gettext("Round")), headings)),
    createElement(
      "tbody",
      {},
      results.map((result) => buildRow(result, sides)),
    ),
  );
}
