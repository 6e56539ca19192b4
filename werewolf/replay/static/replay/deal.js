// Verifies in the browser that the roles match the hash published at the start of the game.

import { byId } from "../site/dom.js";
import { sha256Hex } from "../tables/sha256.js";
import { SEATS } from "../werewolf/board.js";

export function verifyDealHash({ deal_hash: publishedHash, deal_salt: salt }, roles) {
  const text = `${salt}:${SEATS.map((seat) => roles.get(seat)).join(",")}`;
  const digest = sha256Hex(text);
  byId("deal-text").textContent = text;
  byId("deal-digest").textContent = digest;
  const resultNode = byId("deal-verdict");
  resultNode.className = digest === publishedHash ? "good" : "bad";
  resultNode.textContent =
    digest === publishedHash
      ? gettext("The deal matches its published hash")
      : gettext("The deal does not match its published hash");
}
