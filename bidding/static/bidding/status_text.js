// The translated headline and round summary for a view.

import { format } from "../site/dom.js";

const FORFEIT_MESSAGES = {
  timeout: gettext("%(name)s ran out of time."),
  walked_away: gettext("%(name)s left without opening their bid."),
  resigned: gettext("%(name)s resigned."),
  commit_mismatch: gettext("%(name)s opened another bid than the one they had sealed."),
  copied_commitment: gettext("%(name)s copied the other’s sealed bid."),
  over_pool: gettext("%(name)s bid more than they had."),
  not_all_in: gettext("%(name)s held points back in the last round."),
  false_result: gettext("%(name)s reported a false result."),
};

export const getPlayerName = (view, side) => view.players[side]?.name ?? gettext("Open seat");

export function getHeadline(view, ownSide) {
  if (view.status === "waiting") return gettext("Waiting for an opponent");
  if (view.status === "aborted") return gettext("Called off");
  if (view.status === "running") {
    if (view.round === view.total_rounds - 1) return gettext("Last round: all in");
    return format(gettext("Round %(round)s of %(rounds)s"), { round: view.round + 1, rounds: view.total_rounds });
  }
  if (view.winner === "draw") return gettext("A draw");
  if (view.winner === ownSide) return gettext("You win");
  return format(gettext("%(name)s wins"), { name: getPlayerName(view, view.winner) });
}

export function getRoundSummary(view, ownSide, result) {
  if (view.status === "aborted") return view.abort_reason;
  if (view.forfeit) {
    const text = FORFEIT_MESSAGES[view.forfeit.reason] ?? gettext("%(name)s broke the protocol.");
    return format(text, { name: getPlayerName(view, view.forfeit.side) });
  }
  if (!result) return gettext("The lower bid takes both.");
  const bids = [result.host_bid, result.guest_bid];
  const values = { low: Math.min(...bids), high: Math.max(...bids), sum: bids[0] + bids[1] };
  if (result.round_winner === "draw") return format(gettext("Both bid %(low)s, and each scores it."), values);
  if (result.round_winner === ownSide) return format(gettext("Your %(low)s is under %(high)s: you take %(sum)s."), values);
  const name = getPlayerName(view, result.round_winner);
  return format(gettext("%(low)s is under %(high)s: %(name)s takes %(sum)s."), { ...values, name });
}
