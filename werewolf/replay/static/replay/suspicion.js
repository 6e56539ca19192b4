// The suspicion chart: one sparkline per seat, over the same steps as the position slider.

import { createElement, replaceChildren } from "../site/dom.js";
import { isWolfRole, SEATS } from "../werewolf/board.js";
import { createSeatChip } from "../werewolf/events.js";
import { GameState } from "../werewolf/game-state.js";

import { createSvgElement } from "./svg.js";

/** `changes` is a list of `[position, percentagesBySeat]`, sorted by position. */
export const getSuspicionAt = (changes, at, seat) => changes.findLast(([position]) => position <= at)[1][seat - 1];

/** Maps each dead seat to the index of the step that announces its death. */
function findDeathIndexes(steps) {
  const gameState = new GameState();
  const deathIndexes = new Map();
  steps.forEach(({ event }, index) => {
    gameState.applyEvent(event);
    for (const seat of gameState.deathCauses.keys()) if (!deathIndexes.has(seat)) deathIndexes.set(seat, index);
  });
  return deathIndexes;
}

export class SuspicionChart {
  constructor(node, changes, seats, onSeek) {
    Object.assign(this, { node, changes, seats, onSeek });
  }

  /** Unless `timeline.revealsAll`, sparklines end at `currentIndex`, so that they reveal no later event. */
  render(timeline, currentIndex) {
    const { steps, revealsAll } = timeline;
    const lastIndex = steps.length - 1;
    const endIndex = revealsAll ? lastIndex : currentIndex;
    const deathIndexes = findDeathIndexes(steps);
    const nights = timeline
      .getChapters()
      .flatMap(({ index, isNight }, chapterIndex, chapters) =>
        isNight ? [[index, chapters[chapterIndex + 1]?.index ?? lastIndex]] : [],
      );

    const createSparkline = (seat) => {
      const getY = (index) => 100 - getSuspicionAt(this.changes, steps[index].at, seat);
      const getPoints = (from, to) =>
        steps
          .slice(from, to + 1)
          .map((_, offset) => `${from + offset},${getY(from + offset)}`)
          .join(" ");
      const createArea = (classes, from, to) =>
        from <= to &&
        createSvgElement(
          `g.${classes}`,
          {},
          createSvgElement("polygon", { points: `${from},100 ${getPoints(from, to)} ${to},100` }),
          createSvgElement("polyline", { points: getPoints(from, to) }),
        );
      const deathIndex = deathIndexes.get(seat) ?? Infinity;
      const tone = revealsAll ? (isWolfRole(timeline.roles.get(seat)) ? "wolf" : "good") : "";
      const svg = createSvgElement(
        "svg",
        { "viewBox": `0 0 ${lastIndex} 100`, "preserveAspectRatio": "none", "aria-hidden": true },
        nights
          .filter(([from]) => from <= endIndex)
          .map(([x, to]) => createSvgElement("rect.night", { x, width: Math.min(to, endIndex) - x, height: 100 })),
        createArea(`area.${tone}`, 0, Math.min(deathIndex, endIndex)),
        createArea(`area.dead.${tone}`, deathIndex, endIndex),
        createSvgElement("line.cursor", { x1: currentIndex, x2: currentIndex, y1: 0, y2: 100 }),
      );
      svg.addEventListener("click", ({ clientX }) => {
        const { x, width } = svg.getBoundingClientRect();
        this.onSeek(Math.round(((clientX - x) / width) * lastIndex));
      });
      return createElement(
        "li",
        {},
        createSeatChip(seat, this.seats),
        svg,
        createElement("span.number", {}, `${100 - getY(currentIndex)}%`),
      );
    };
    replaceChildren(this.node, createElement("ol.sparklines.plain", {}, SEATS.map(createSparkline)));
  }
}
