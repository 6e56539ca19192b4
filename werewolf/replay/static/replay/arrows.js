// SVG arrows between seats, for ballots, wolf picks, badge transfers and every other event that has a target.

import { replaceChildren } from "../site/dom.js";
import { createSvgElement } from "./svg.js";

const ARROWHEAD_LENGTH_PX = 11;
const END_OFFSET_PX = 8;
const MIN_BEND_PX = 40;

/** Returns the point on the line from `seat` to `target` that is `marginPx` outside the seat's bounding ellipse. */
function getEdgePoint(seat, target, marginPx) {
  const [dx, dy] = [target.x - seat.x, target.y - seat.y];
  const ratio = 1 / Math.hypot(dx / seat.rx, dy / seat.ry) + marginPx / Math.hypot(dx, dy);
  return { x: seat.x + dx * ratio, y: seat.y + dy * ratio };
}

/**
 * Returns the curve's `control` point at `seat`, and `getPoint(marginPx)` for its end there. A seat above or below
 * `centre` is left vertically, so that the curve crosses none of its neighbours. `side` is 1 for a start and -1 for a
 * tip, which keeps opposite arrows apart.
 */
function getCurveEnd(seat, otherSeat, centre, side) {
  if (Math.abs(seat.x - centre.x) < centre.rx) {
    const direction = Math.sign(centre.y - seat.y);
    const x = seat.x + side * direction * END_OFFSET_PX;
    const getPoint = (marginPx) => ({ x, y: seat.y + direction * (seat.ry + marginPx) });
    return { getPoint, control: getPoint(Math.min(centre.ry, MIN_BEND_PX + Math.abs(otherSeat.x - seat.x) / 4)) };
  }
  const control = { x: (seat.x + centre.x) / 2, y: (seat.y + centre.y) / 2 + side * 3 * END_OFFSET_PX };
  return { getPoint: (marginPx) => getEdgePoint(seat, control, marginPx), control };
}

function createArrow(from, to, centre, tone) {
  const [tail, head] = [getCurveEnd(from, to, centre, 1), getCurveEnd(to, from, centre, -1)];
  const [start, tip, headBase] = [tail.getPoint(0), head.getPoint(2), head.getPoint(2 + ARROWHEAD_LENGTH_PX)];
  const normal = { x: (tip.y - headBase.y) * 0.6, y: (headBase.x - tip.x) * 0.6 };
  const d = `M${start.x},${start.y} C${tail.control.x},${tail.control.y} ${head.control.x},${head.control.y} ${headBase.x},${headBase.y}`;
  const points = [
    tip.x,
    tip.y,
    headBase.x + normal.x,
    headBase.y + normal.y,
    headBase.x - normal.x,
    headBase.y - normal.y,
  ].join(" ");
  return createSvgElement(
    "g.arrow",
    { "data-tone": tone },
    createSvgElement("path.outline", { d }),
    createSvgElement("path", { d }),
    createSvgElement("polygon", { points }),
  );
}

/** `arrows` are `{from, to, tone}`; `centre` is the element in the middle of the ring. */
export function renderArrows(svg, seatRing, centre, arrows) {
  const origin = svg.getBoundingClientRect();
  const getBoundingEllipse = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return { x: x - origin.x + width / 2, y: y - origin.y + height / 2, rx: width / 2, ry: height / 2 };
  };
  replaceChildren(
    svg,
    arrows.map(({ from, to, tone }) =>
      createArrow(
        getBoundingEllipse(seatRing.getButton(from)),
        getBoundingEllipse(seatRing.getButton(to)),
        getBoundingEllipse(centre),
        tone,
      ),
    ),
  );
}
