import pytest

from dice.errors import Refused
from dice.record import replay
from dice.sealed import commitment, sealed_die
from live.engine import systems
from tests.support.games import named

RECORD = {"format": 1, "system": "race-day", "entries": named(2), "dice": [5, 4] * 6}
SEED = "ab" * 32


def replayed(**changes):
    return replay(RECORD | changes, systems.rulebook())


def test_dice_that_stop_early_leave_the_last_whole_round():
    summary = replayed(dice=[5, 4, 9]).summary()
    assert (summary["finished"], summary["scores"], summary["round"]) == (False, [5, 4], 1)


def test_an_abandoned_race_is_not_finished():
    game = replayed(dice=[5, 4], events=[{"round": 1, "kind": "abandon"}])
    assert (game.abandoned, game.standing.finished) == (True, False)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "reads format 1"),
        ({"system": "polo"}, "no system 'polo'"),
        ({"dice": [5, 4] * 6 + [1]}, "1 die too many"),
        ({"dice": [11]}, "A d10 cannot show 11"),
        ({"dice": [0]}, "A d10 cannot show 0"),
        ({"dice": [True]}, "dice 1 should be a valid integer"),
        ({"choices": [1]}, "1 choice too many"),
        ({"rules": 9}, "version 9"),
        ({"options": {"tie": "run-off"}}, "tie is not known"),
        (
            {"entries": [{"name": "A", "bonus": -101}, {"name": "B"}]},
            "Entry 1: bonus should be greater than or equal to -100",
        ),
        ({"entries": ["A", "B"]}, "Entry 1 should be an object"),
        ({"events": [{"round": 7, "kind": "pull-up", "post": 1}]}, "cannot happen"),
        ({"events": [{"round": 1, "kind": "pull-up", "post": 3}]}, "no lane 3"),
        ({"events": [{"round": 1, "kind": "pull-up"}]}, "names no post"),
        ({"events": [{"round": 1, "kind": "dismount", "post": 1}]}, "has no “dismount”"),
        ({"seal": {"sha256": "0" * 64, "seed": SEED}}, "SHA-256 is not the one"),
    ],
)
def test_a_bad_record_is_refused_with_the_cause(changes, cause):
    with pytest.raises(Refused, match=cause):
        replayed(**changes)


def test_a_seal_vouches_for_every_die():
    dice = [sealed_die(SEED, f"{call}:{post}:call:1", 10) for call in range(1, 7) for post in (1, 2)]
    seal = {"sha256": commitment(SEED), "seed": SEED}
    assert replayed(dice=dice, seal=seal).seal == "verified"
    assert replayed(dice=dice, seal={"sha256": seal["sha256"]}).seal == "unopened"
    with pytest.raises(Refused, match="die 6:2:call:1"):
        replayed(dice=[*dice[:-1], dice[-1] % 10 + 1], seal=seal)
