"""Learning and measurement. In every simulated game, who plays a seat is independent of the deal."""

from werewolf.players.training.evaluation import Rate, Strength, evaluate_strength
from werewolf.players.training.examples import FinishedGame
from werewolf.players.training.learning import compute_log_loss, learn_from_game
from werewolf.players.training.loop import Progress, train

__all__ = [
    "FinishedGame",
    "Progress",
    "Rate",
    "Strength",
    "compute_log_loss",
    "evaluate_strength",
    "learn_from_game",
    "train",
]
