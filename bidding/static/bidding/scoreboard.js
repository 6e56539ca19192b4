// Renders the player panels, the bid cards and the turn timer.

import { byId, createElement, format, replaceChildren } from "../site/dom.js";
import { SIDES, getSide } from "./verifier.js";
import { getHeadline, getPlayerName, getRoundSummary } from "./status_text.js";

const URGENT_SECONDS = 10;

const hasCommitted = (view, side) => view.committed.includes(SIDES.indexOf(side) + 1);

/** Skips an unchanged `text`, because rewriting a live region makes screen readers announce it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showPlayer(panel, view, side) {
  const [player, pool] = [view.players[side], view[`${side}_remaining`]];
  const picture = panel.querySelector("img");
  picture.hidden = !player;
  if (player && !picture.src) picture.src = `/pictures/player/${player.id}/40/`;
  panel.querySelector(".name").textContent = getPlayerName(view, side);
  panel.querySelector(".score b").textContent = view[`${side}_score`];
  panel.querySelector("progress").value = pool;
  panel.querySelector(".pool span").textContent = format(gettext("%(points)s left to bid"), { points: pool });
  const state = hasCommitted(view, side) ? gettext("Sealed") : gettext("Thinking…");
  if (view.status === "running") panel.querySelector(".state").textContent = state;
  panel.classList.toggle("winner", view.winner === side);
}

/** The previous round's bids stay visible until the viewer commits, so that a fast opponent cannot clear them. */
function showBids(view, sidesByPosition, result, sealedBid) {
  const cards = Object.entries(sidesByPosition).map(([position, side]) => {
    if (result)
      return [`${position}.revealed${result.round_winner === side ? ".round-winner" : ""}`, result[`${side}_bid`]];
    if (sealedBid && side === getSide(view.seat)) return [`${position}.sealed.own`, sealedBid.bid];
    return hasCommitted(view, side) ? [`${position}.sealed`, ""] : [position, "?"];
  });
  const container = byId("bids");
  const renderKey = JSON.stringify([result?.round, cards]);
  if (container.dataset.renderKey === renderKey) return; // Re-rendering would restart the flip animation.
  container.dataset.renderKey = renderKey;
  const [leftCard, rightCard] = cards.map(([classes, face]) => createElement(`div.bid.${classes}`, {}, face));
  const sign = result ? ["<", "=", ">"][Math.sign(cards[0][1] - cards[1][1]) + 1] : "·";
  replaceChildren(container, leftCard, createElement("span.versus", {}, sign), rightCard);
}

export function showScoreboard(view, sidesByPosition, lastResult, sealedBid) {
  const ownSide = getSide(view.seat);
  const activeBid = view.status === "running" && sealedBid;
  setText(byId("round"), getHeadline(view, ownSide));
  byId("round").classList.toggle("overline", view.status !== "finished");
  for (const [position, side] of Object.entries(sidesByPosition)) showPlayer(byId(position), view, side);
  showBids(view, sidesByPosition, activeBid ? null : lastResult, activeBid);
  setText(
    byId("round-summary"),
    activeBid ? gettext("Your bid is sealed. Only this browser knows it.") : getRoundSummary(view, ownSide, lastResult),
  );
}

export function showRatings(sidesByPosition, ratings) {
  for (const [position, side] of Object.entries(sidesByPosition)) {
    const { rating, gain } = ratings[side] ?? {};
    const text = format(gettext("All-time rating %(rating)s (%(gain)s)"), { rating, gain: gain < 0 ? `−${-gain}` : `+${gain}` });
    byId(position).querySelector(".state").textContent = side in ratings ? text : "";
  }
}

export function showClock(view, now) {
  const clock = byId("clock");
  clock.hidden = !view.deadline;
  if (clock.hidden) return;
  const seconds = Math.max(0, (new Date(view.deadline) - now) / 1000);
  const values = { seconds: Math.ceil(seconds), name: getPlayerName(view, getSide(view.waiting_for[0])) };
  const text = view.turn ? gettext("You have %(seconds)s s") : gettext("%(name)s has %(seconds)s s");
  clock.querySelector("progress").value = seconds;
  setText(clock.querySelector("span"), format(text, values));
  clock.classList.toggle("urgent", seconds < URGENT_SECONDS);
}
