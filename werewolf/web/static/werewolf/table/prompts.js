// The title, button labels and first-time hint for each kind of turn.

import { format } from "../../site/dom.js";
import { isWolfRole, ROLES, SHOOTER_ROLE } from "../board.js";
import { getActionName, PHASE_NAMES } from "../labels.js";

/**
 * Button labels by action: `targeted` with a seat selected, `unselected` before that, `untargeted` for no target or
 * target 0. Poison has the danger variant because a witch who clicks the victim usually intends to save.
 */
const ACTION_BUTTONS = {
  kill: { targeted: gettext("Attack seat %(seat)s"), untargeted: gettext("Attack nobody") },
  seer: { targeted: gettext("Check seat %(seat)s") },
  protect: { targeted: gettext("Protect seat %(seat)s"), untargeted: gettext("Protect nobody") },
  witch_save: { untargeted: gettext("Save seat %(victim)s"), variant: "primary" },
  witch_poison: {
    targeted: gettext("Poison seat %(seat)s"),
    unselected: gettext("Choose a seat to poison"),
    variant: "danger",
  },
  witch_none: { untargeted: gettext("Use no potion") },
  hunter: { targeted: gettext("Shoot seat %(seat)s"), untargeted: gettext("Hold fire") },
  sheriff_run: { untargeted: gettext("Stand for sheriff") },
  sheriff_not: { untargeted: gettext("Stay out and vote") },
  sheriff_stay: { untargeted: gettext("Stay in the race") },
  sheriff_quit: { untargeted: gettext("Withdraw") },
  sheriff_vote: { targeted: gettext("Elect seat %(seat)s"), untargeted: gettext("Abstain") },
  vote: { targeted: gettext("Vote to exile seat %(seat)s"), untargeted: gettext("Abstain") },
  pass_sheriff: { targeted: gettext("Give the badge to seat %(seat)s"), untargeted: gettext("Tear up the badge") },
};

/** Returns an entry of ACTION_BUTTONS, or generic labels for a plug-in's action. `%(action)s` is the action's name. */
export function getButtonLabels(action, hasTargets) {
  const untargeted = hasTargets ? gettext("%(action)s: nobody") : "%(action)s";
  return (
    ACTION_BUTTONS[action] ?? {
      targeted: gettext("%(action)s: seat %(seat)s"),
      unselected: gettext("%(action)s: choose a seat"),
      untargeted,
    }
  );
}

const SPEECH_HINTS = {
  wolf: gettext("Sound like a villager: doubt someone, with a reason. Or claim to be the seer and invent a check."),
  seer: gettext("Say that you are the seer and report your checks. Expect a wolf to claim the same."),
  witch: gettext("Say whom you believe and why. If you reveal your role, the wolves will come for you."),
  hunter: gettext("Say whom you believe and why. If you are about to be exiled, reveal that you are the hunter."),
  guard: gettext("Say whom you believe and why. While you stay hidden, the wolves cannot guess whom you protect."),
  idiot: gettext("Speak boldly: if the village votes you out, you reveal your role and live."),
  knight: gettext("Listen for a liar. You can duel during any of the day's speeches, with the button at the top."),
  villager: gettext("Say whom you believe and whom you suspect. The AI listens for seat numbers and claims."),
};

function getWitchTitle({ gameState, view }, actions) {
  if (gameState.victim === null) return gettext("Will you use your poison tonight?");
  if (!gameState.victim) return gettext("Nobody was attacked. Will you use a potion?");
  if (!actions.witch_save && view.rules.witch_self_save === "never")
    return gettext("You were attacked, and cannot save yourself at this table.");
  if (!actions.witch_save) return gettext("You were attacked, and can save yourself only on the first night.");
  return format(gettext("Seat %(victim)s was attacked. Will you use a potion?"), gameState);
}

function getSpeechTitle({ gameState }) {
  const { occasion } = gameState.events.findLast((event) => event.kind === "order");
  return (
    {
      sheriff: gettext("Tell the village why you should be sheriff"),
      runoff: gettext("You are tied. Make your case"),
      last_words: gettext("Your last words"),
    }[occasion] ?? gettext("Your turn to speak")
  );
}

/** Returns `{step, title, hint, secret}`. `secret` is true if the form would reveal the player's role. */
export function getPrompt(table, actions) {
  const { gameState, view, ownSeat } = table;
  const isRunoff =
    gameState.polls.length > 0 &&
    gameState.events.findLast((event) => ["tie", "ballots"].includes(event.kind)).kind === "tie";
  const createPrompt = (step, title, hint, secret = false) => ({ step, title, hint, secret });
  if (actions.kill && view.window_ends_at) {
    const hint = gettext("Talk and change your pick until the clock runs out. The majority of the last picks decides.");
    return createPrompt("pack", gettext("Whom should the pack attack?"), hint, true);
  }
  if (actions.kill) {
    const title = gameState.picks.has(ownSeat)
      ? gettext("Second round: your final pick")
      : gettext("Whom should the pack attack?");
    return createPrompt(
      "kill",
      title,
      gettext("The pack talks for up to two rounds, and the last round's majority decides."),
      true,
    );
  }
  if (actions.seer) {
    return createPrompt(
      "seer",
      gettext("Whom will you check?"),
      gettext("You will learn whether that seat is a wolf. The result stays on their portrait."),
      true,
    );
  }
  if (actions.protect) {
    const seat = gameState.getProtectedSeat(gameState.day - 1);
    return createPrompt(
      "protect",
      seat
        ? format(gettext("Whom will you protect? Not seat %(seat)s again."), { seat })
        : gettext("Whom will you protect?"),
      gettext("The wolves cannot kill that seat tonight. You may choose yourself, but nobody two nights running."),
      true,
    );
  }
  if (actions.witch_none) {
    const hint = gettext("Most witches save on the first night, and keep the poison until they are sure.");
    return createPrompt("witch", getWitchTitle(table, actions), hint, true);
  }
  if (actions.hunter) {
    return createPrompt(
      "hunter",
      gettext("You are out. Will you take someone with you?"),
      SHOOTER_ROLE === "hunter"
        ? gettext("A shot shows everyone that you are the hunter. If you hold fire, nobody is told.")
        : gettext("Everyone sees the shot, but not which role fired it. If you hold fire, nobody is told."),
      true,
    );
  }

  if (actions.sheriff_run) {
    return createPrompt(
      "run",
      gettext("Will you stand for sheriff?"),
      gettext(
        "The sheriff speaks last and casts 1.5 votes. The seer usually stands. Candidates give a speech, but have no vote in the election.",
      ),
    );
  }
  if (actions.sheriff_stay) {
    return createPrompt(
      "stay",
      gettext("Will you stay in the race?"),
      gettext("Withdraw if you believe another candidate. You have no vote either way."),
    );
  }
  if (actions.sheriff_vote) {
    const title = isRunoff ? gettext("Second ballot: who should be sheriff?") : gettext("Who should be sheriff?");
    return createPrompt(
      "elect",
      title,
      gettext("If two claim to be the seer, one is lying. Everyone will see your vote."),
    );
  }
  if (actions.vote) {
    const title = isRunoff ? gettext("Second ballot: whom will you exile?") : gettext("Whom will you exile?");
    return createPrompt(
      "vote",
      title,
      gettext("The seat with the most votes leaves the game. Ballots are shown together once all are in."),
    );
  }
  if (actions.direction) {
    return createPrompt(
      "direction",
      gettext("Who speaks first?"),
      gettext("You speak last. Make those whom you doubt speak early."),
    );
  }
  if (actions.pass_sheriff) {
    return createPrompt(
      "badge",
      gettext("Who gets your badge?"),
      gettext("Pass it to the seat that you trust most: their vote will count 1.5."),
    );
  }
  if (actions.speech) {
    const hint = SPEECH_HINTS[isWolfRole(view.role) ? "wolf" : view.role] ?? SPEECH_HINTS.villager;
    return createPrompt(`speech-${view.role}`, getSpeechTitle(table), hint);
  }
  const [action] = Object.keys(actions);
  return createPrompt(
    action,
    PHASE_NAMES[view.phase] || getActionName(view.role, action),
    ROLES[view.role].rules,
    true,
  );
}
