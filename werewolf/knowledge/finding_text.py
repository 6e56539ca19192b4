"""The title of each kind of mistake that the coach finds, and the advice against it."""

from django.utils.translation import gettext as _

from werewolf.knowledge.report_types import LessonCitation


def describe_finding(kind: str) -> LessonCitation:
    """`kind` is a `FindingKind`."""
    title, text = {
        "false_check": (
            _("Reporting a false check"),
            _("As the seer, report exactly what you saw. The village builds every vote on your checks."),
        ),
        "false_role": (
            _("Claiming a role that is not yours"),
            _("On the village's side, a false claim sets you against the real holder, and wastes an exile."),
        ),
        "hidden_check": (
            _("Keeping a check to yourself"),
            _("Report every check while you can. One that the village never hears helps nobody."),
        ),
        "exposed_role": (
            _("Revealing your role too soon"),
            _("Name your role when it saves you from a vote or exposes a wolf. Otherwise it guides the knife."),
        ),
        "weak_speech": (
            _("Steering the vote the wrong way"),
            _("Say what your side needs the table to know, and call the vote on the seat that it needs out."),
        ),
        "vote_on_seer": (
            _("Voting against the only seer"),
            _("A seer whom nobody contests is usually real. Keep that seat for at least one more check."),
        ),
        "weak_vote": (
            _("Voting for the wrong seat"),
            _("Go over the checks and the earlier votes, and pick the exile that helps your side most."),
        ),
        "abstention": (
            _("Abstaining"),
            _("An abstention leaves the exile to the other side. Vote for your best guess."),
        ),
        "strike_on_cleared": (
            _("Killing a seat that was checked as good"),
            _("A seat that a credible seer has cleared is the last one to poison, shoot or duel."),
        ),
        "weak_strike": (
            _("Striking on too little evidence"),
            _("A miss costs the village a seat and a power. Strike only a seat that is more likely a wolf than not."),
        ),
        "lost_potion": (
            _("Letting a potion go to waste"),
            _("Potions die with the witch. Save a likely good seat, and poison a likely wolf while you still can."),
        ),
        "held_fire": (
            _("Holding fire"),
            _("The shot cannot be kept for later. If one seat is more likely a wolf than not, take it."),
        ),
        "weak_check": (
            _("Checking a seat that is already clear"),
            _("Check a seat that you cannot read. Confirming what you already know wastes a night."),
        ),
        "weak_protection": (
            _("Guarding an unlikely victim"),
            _("Guard the seat that the wolves gain most by killing, which is usually the seer."),
        ),
        "weak_kill": (
            _("Attacking the wrong seat"),
            _("Count the gods and the villagers who are left, and attack where the win is nearest."),
        ),
        "weak_badge": (
            _("Giving up the badge"),
            _("The badge is worth half a vote and the last word. Get it to the seat that your side can trust most."),
        ),
        "weak_self_destruct": (
            _("Self-destructing too soon"),
            _("Self-destruct only when the vote is lost anyway, or when it removes a seat that is worth a wolf."),
        ),
        "timeout": (
            _("Running out of time"),
            _("A turn that times out is a pass. Send your best guess before the clock ends."),
        ),
    }[kind]
    return {"key": kind, "title": title, "text": text}
