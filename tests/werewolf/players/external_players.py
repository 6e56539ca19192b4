"""Players as a user might write them, for `python:` names."""

from werewolf.players import make_player


class MutatingPlayer:
    """Plays legally, prints, and clears the lists of its view."""

    def __init__(self, seed):
        self.player = make_player("random", seed)

    def act(self, view):
        print("thinking")
        move = self.player.act(view)
        view["alive"].clear()
        for offer in view["turn"]["actions"].values():
            offer.get("targets", []).clear()
        return move


class FailingPlayer:
    def __init__(self, seed):
        self.turn_count = 0

    def act(self, view):
        self.turn_count += 1
        if self.turn_count % 2:
            raise KeyError("oops")
        return "seat three"


class NoSeedPlayer:
    pass
