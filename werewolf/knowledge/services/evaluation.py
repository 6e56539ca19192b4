"""Measures generations in one seat among scripts, and rolls back a harmful generation.

A generation is compared with the trusted one on paired deals. It is harmful if it wins less or its ballots hit fewer
wolves, however well it predicts the league's recent games, because the players of those games can choose what it sees.
It is also harmful if it predicts those games worse and plays no better.
"""

from collections.abc import Iterable

from django.db.models import F, QuerySet

from werewolf.knowledge.eligibility import list_admitted_games
from werewolf.knowledge.estimates import Estimate, estimate_mean
from werewolf.knowledge.finished_games import load_finished_game
from werewolf.knowledge.measurements import estimate_ballot_gain, parse_ballots
from werewolf.knowledge.models import BoardMeasurement, Generation, KnowledgeBase, Measurement, Review, Training
from werewolf.knowledge.services.generations import (
    MEASUREMENT_DEALS,
    lock_knowledge_base,
    restore_generation,
    retain_current_generation,
)
from werewolf.knowledge.services.rebuilding import rebuild_legacy_generation
from werewolf.players.training import compute_log_loss, evaluate_strength
from werewolf.rules import list_boards, load_board

DEALS_PER_STEP = 20
FIRST_SEED = 7_000_000_000
SUSPICIOUS_Z = 1.28  # A loss of this many standard errors is tested again on new deals.
MIN_REAL_GAMES = 20
MAX_REAL_GAMES = 100


def _encode_wins(wins: Iterable[bool]) -> str:
    return "".join("01"[bool(won)] for won in wins)


def extend_measurement(measurement: Measurement | BoardMeasurement) -> None:
    """Play the next `DEALS_PER_STEP` deals. The results are discarded if another worker stored those deals first."""
    strength = evaluate_strength(
        measurement.generation.load_parameters(),
        DEALS_PER_STEP,
        FIRST_SEED + measurement.deals,
        load_board(measurement.board),
    )
    ballots = "".join(f"{min(hits, 9)}{min(count, 9)}" for hits, count in strength.ballots)
    type(measurement).objects.filter(pk=measurement.pk, deals=measurement.deals).update(
        village=measurement.village + _encode_wins(strength.village.wins),
        wolves=measurement.wolves + _encode_wins(strength.wolves.wins),
        ballots=measurement.ballots + ballots,
        deals=measurement.deals + DEALS_PER_STEP,
    )


def _estimate_win_rate_gain(candidate: Measurement, trusted: Measurement, deals: range) -> Estimate:
    def score_deal(measurement: Measurement, deal: int) -> float:
        return (int(measurement.village[deal]) + int(measurement.wolves[deal])) / 2

    return estimate_mean([score_deal(candidate, deal) - score_deal(trusted, deal) for deal in deals])


def _estimate_ballot_gain(candidate: Measurement, trusted: Measurement, deals: range) -> Estimate:
    counts, trusted_counts = (parse_ballots(each.ballots)[deals.start : deals.stop] for each in (candidate, trusted))
    return estimate_ballot_gain(counts, trusted_counts)


def _estimate_gains(candidate: Measurement, trusted: Measurement, deals: range) -> tuple[Estimate, Estimate]:
    return _estimate_win_rate_gain(candidate, trusted, deals), _estimate_ballot_gain(candidate, trusted, deals)


def _estimate_log_loss_gain(trusted: Generation) -> Estimate | None:
    """Estimate the log loss of `trusted` minus the stored log loss, over the real games reviewed since `trusted`.

    Return None if there are fewer than `MIN_REAL_GAMES`.
    """
    later_reviews = Review.objects.filter(
        game__in=list_admitted_games(trusted.base_id), generation__gt=trusted.number, log_loss__isnull=False
    )
    reviews = list(later_reviews.select_related("game").defer("packed").order_by("-generation")[:MAX_REAL_GAMES])
    if len(reviews) < MIN_REAL_GAMES:
        return None
    parameters = trusted.load_parameters()
    return estimate_mean(
        [compute_log_loss(parameters, load_finished_game(review.game)) - (review.log_loss or 0) for review in reviews]
    )


def evaluate_measurement(candidate: Measurement) -> None:
    """Mark the generation trusted, leave it unchanged, request more deals, or roll it back."""
    generation, base = candidate.generation, candidate.generation.base
    measurements = Measurement.objects.filter(generation__base=base)
    trusted = measurements.filter(generation__number=base.trusted).first()
    if trusted is None or generation.number <= base.trusted or _is_superseded(base, generation):
        measurements.filter(pk=candidate.pk).update(judged=True)
        return
    gains = _estimate_gains(candidate, trusted, range(MEASUREMENT_DEALS))
    log_loss_gain = _estimate_log_loss_gain(trusted.generation)
    predicts_worse = log_loss_gain is not None and log_loss_gain.is_significantly_negative
    harmful = predicts_worse and all(gain.low <= 0 for gain in gains)
    if not harmful and any(gain.value < -SUSPICIOUS_Z * gain.error for gain in gains):
        # The trusted generation was selected on these deals, so decide on new deals to avoid selection bias.
        if min(candidate.deals, trusted.deals) < 2 * MEASUREMENT_DEALS:
            measurements.filter(pk__in=[candidate.pk, trusted.pk]).update(target_deals=2 * MEASUREMENT_DEALS)
            return
        new_gains = _estimate_gains(candidate, trusted, range(MEASUREMENT_DEALS, 2 * MEASUREMENT_DEALS))
        harmful = any(gain.high < 0 for gain in new_gains)
    with lock_knowledge_base(base.pk) as locked_base:
        if not measurements.filter(pk=candidate.pk, judged=False).update(judged=True, harmful=harmful):
            return
        if locked_base.trusted != base.trusted or _is_superseded(locked_base, generation):
            return
        if harmful:
            restore_generation(locked_base, locked_base.trusted, Generation.Source.HARM)
        elif sum(gain.value for gain in gains) >= 0:
            locked_base.trusted = generation.number
            locked_base.save()


def _is_superseded(base: KnowledgeBase, generation: Generation) -> bool:
    """Return whether a later generation will be evaluated instead. Only a training run's last generation counts."""
    return (
        Measurement.objects.filter(generation__base=base, generation__number__gt=generation.number).exists()
        or Training.objects.filter(
            league=base.pk, state=Training.State.RUNNING, seen_at__gt=Training.get_lease_cutoff()
        ).exists()
    )


def run_evaluation_step(bases: QuerySet[KnowledgeBase]) -> bool:
    """Do one short unit of evaluation work for `bases`. Return False if there was none."""
    measurements = Measurement.objects.filter(generation__base__in=bases)
    board_measurements = BoardMeasurement.objects.filter(
        generation__base__in=bases, board__in=[board.id for board in list_boards()], deals__lt=F("target_deals")
    )
    if legacy_base := bases.filter(baseline=None).first():
        rebuild_legacy_generation(legacy_base)
    # Extend the measurement with the fewest deals first, so that every chart point gets an early estimate.
    elif unfinished := measurements.filter(deals__lt=F("target_deals")).order_by("deals", "-pk").first():
        extend_measurement(unfinished)
    elif unevaluated := measurements.filter(judged=False).order_by("pk").first():
        evaluate_measurement(unevaluated)
    elif overdue := bases.filter(games__gte=F("check_at_games")).first():
        # A new measurement is queued only when no other work is pending, so a busy league cannot build a backlog.
        retain_current_generation(overdue.pk)
    elif unfinished_board := board_measurements.order_by("deals", "-pk").first():
        extend_measurement(unfinished_board)
    else:
        return False
    return True
