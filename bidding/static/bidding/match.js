// The match page's entry point: renders each view from the socket, and sends the player's commits and reveals.

import { callApi } from "../site/api.js";
import { byId } from "../site/dom.js";
import { TableSocket } from "../site/socket.js";
import { setText, showScoreboard, showClock, showRatings } from "./scoreboard.js";
import { BidForm } from "./bid_form.js";
import { showHistory } from "./history.js";
import { RoundVerifier, getOppositeSide, getSide } from "./verifier.js";
import { hashBid, SealedBidStore } from "./bid_store.js";

const { id, apiUrl, homeUrl } = byId("match").dataset;
const baseTitle = document.title;
const socket = new TableSocket(`/ws/bidding/${id}/`);
const bidForm = new BidForm((round, bid) => {
  bidStore.sealBid(round, bid);
  updatePage();
});
let verifier = new RoundVerifier();
let view = null;
let bidStore = null;
let lastSentMove = "";
let hasEnded = false;

function showNotice(elementId, text) {
  byId(elementId).hidden = !text;
  setText(byId(elementId), text);
}

function sendMoveOnce(move) {
  if (JSON.stringify(move) !== lastSentMove) socket.send(move);
  lastSentMove = JSON.stringify(move);
}

/** Sends the commit or reveal that is due for `sealedBid`. Returns a warning for the player, or "". */
function sendPendingMove(side, sealedBid) {
  const { round, turn } = view;
  const hash = sealedBid && hashBid(sealedBid);
  if (turn?.actions.reveal) {
    if (hash !== verifier.hashes[side])
      return gettext("You sealed this bid in another browser. Go back to it to open the bid.");
    if (!verifier.canReveal(side)) return gettext("The other bid does not fit its seal, so yours stays closed.");
    sendMoveOnce({ turn: turn.id, action: "reveal", ...sealedBid });
  } else if (sealedBid && turn) {
    sendMoveOnce({ turn: turn.id, action: "commit", round, hash });
  } else if (sealedBid && !view.committed.includes(view.seat)) {
    sendMoveOnce({ action: "commit_early", round, hash });
  }
  return bidStore.isPersistent ? "" : gettext("This browser cannot store your sealed bid. Do not reload the page.");
}

function handleMatchEnd(sidesByPosition) {
  hasEnded = true;
  bidStore.clear();
  showNotice("error", "");
  showRatings(sidesByPosition, {});
  if (view.status !== "finished" || !view.rated) return;
  callApi(`${apiUrl}result/`).then(
    ({ ratings }) => showRatings(sidesByPosition, ratings),
    (error) => showNotice("error", error.message),
  );
}

function updatePage() {
  const side = getSide(view.seat);
  const isPlaying = Boolean(side) && view.status === "running";
  const sealedBid = isPlaying ? bidStore.getBid(view.round) : null;
  const sidesByPosition = { left: side ?? "host", right: getOppositeSide(side ?? "host") };
  const isChoosing = isPlaying && !sealedBid && !view.committed.includes(view.seat);

  if (isPlaying) showNotice("error", sendPendingMove(side, sealedBid));
  else if (view.status !== "waiting" && !hasEnded) handleMatchEnd(sidesByPosition);
  if (isChoosing) bidForm.open(view, view[`${side}_remaining`]);
  else bidForm.close({ hide: !isPlaying });

  showScoreboard(view, sidesByPosition, verifier.results.at(-1), sealedBid);
  showClock(view, socket.now());
  showHistory(view, verifier.results, sidesByPosition);
  byId("rated").textContent = view.rated ? gettext("Rated") : gettext("Unrated");
  byId("offer").hidden = view.status !== "waiting";
  byId("result-actions").hidden = view.status !== "finished";
  byId("resign").hidden = !isPlaying;
  if (byId("rematch")) byId("rematch").textContent = view.rematch ? gettext("Join the rematch") : gettext("Rematch");
  document.title = isChoosing ? `● ${gettext("Your bid")} · ${baseTitle}` : baseTitle;
}

socket
  .on("view", (next) => {
    if (view?.status === "waiting" && next.status === "running" && next.seat) navigator.vibrate?.(200);
    view = next;
    bidStore ??= new SealedBidStore(id, view.seat);
    view.events.forEach((event) => verifier.addEvent(event));
    updatePage();
  })
  .on("reset", () => (verifier = new RoundVerifier()))
  .on("rejected", ({ code, detail }) => {
    // These two codes mean that the match advanced first. After any other error, the next view resends the move.
    if (code === "stale_turn" || code === "game_over") return;
    lastSentMove = "";
    showNotice("error", detail);
  })
  .on("status", (status) => {
    const texts = { offline: gettext("Reconnecting…"), forbidden: gettext("You can no longer see this match.") };
    showNotice("connection", texts[status] ?? "");
  });

setInterval(() => view && showClock(view, socket.now()), 200);

byId("resign").addEventListener("click", () => {
  if (!confirm(gettext("Resign, and lose this match?"))) return;
  callApi(`${apiUrl}actions/`, { action: "forfeit" }).catch((error) => showNotice("error", error.message));
});

for (const button of document.querySelectorAll("[data-endpoint]")) {
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      const reply = await callApi(`${apiUrl}${button.dataset.endpoint}/`, {});
      location.assign(`${homeUrl}${reply.id}/`); // Reload even for the same id: a socket's seat is fixed when it connects.
    } catch (error) {
      showNotice("error", error.message);
    }
    button.disabled = false;
  });
}
