"""What holds for any field, dice and choices in the systems where riders choose."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clubs.access import Actor
from dice.asks import Die
from dice.record import replay
from dice.rules import Intervention
from dice.runner import AnswerSource, run_round
from live.engine import systems
from live.realtime import frames
from live.selectors.history import record_of
from live.services import play
from races.systems import RACING_SYSTEMS
from tests.support.games import Hosted

SNAPSHOT_BYTES = 8 * 1024
SCORE = st.integers(1, 20)
FIGURES = {
    "flat": dict.fromkeys(("str", "int", "agi", "level"), SCORE)
    | {"horsemanship": st.integers(0, 5), "modifier": st.integers(-3, 3)}
    | dict.fromkeys(("crop", "spurs"), st.booleans()),
    "hazard": dict.fromkeys(("body", "agility", "control", "rider_control"), SCORE)
    | {"threat": st.integers(0, 12), "injury_slots": st.integers(1, 3)},
}
OPTIONS = {
    "flat": {
        "rounds": st.integers(3, 5),
        "jumps": st.lists(st.sampled_from([None, 5, 10, 20]), max_size=3),
        "aids": st.booleans(),
        "handicap": st.booleans(),
        "ties": st.sampled_from(["dead-heat", "run-off"]),
    },
    "hazard": {"checkpoints": st.integers(1, 4), "spooking": st.booleans()},
}
LOTS = st.integers(0, 2**32).map(random.Random)
each_system = pytest.mark.parametrize("system", FIGURES)
each_kind_of_dice = pytest.mark.parametrize("sealed", [True, False], ids=["sealed", "typed"])
few = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])


def draw_race(data, system, most):
    field = data.draw(st.lists(st.fixed_dictionaries(FIGURES[system]), min_size=2, max_size=most))
    entries = [{"name": f"Runner {post}", **figures} for post, figures in enumerate(field, 1)]
    return entries, data.draw(st.fixed_dictionaries(OPTIONS[system]))


class Anything(AnswerSource):
    def __init__(self, lot):
        super().__init__()
        self.lot = lot

    def answer(self, slot, name):
        ask = slot.ask
        return self.lot.randint(1, ask.faces) if isinstance(ask, Die) else self.lot.choice(ask.options)


@each_system
@given(data=st.data(), lot=LOTS)
def test_any_legal_dice_and_choices_end_in_a_valid_order(system, data, lot):
    rules = systems.get(system).rules
    entries, options = draw_race(data, system, most=20)
    setup = rules.setup(options, entries)
    now = rules.start(setup)
    while not now.finished:
        before = now
        if lot.random() < 0.1:
            now = rules.apply(setup, now, Intervention(kind="pull-up", post=lot.choice(now.running)))
        else:
            now = run_round(rules, setup, now, {}, Anything(lot)).standing
        assert now.round < 500
        assert set(now.running) <= set(before.running)
        assert [position is None for position in now.positions] == [bool(why) for why in now.out]
        placed = sorted(filter(None, now.positions))
        assert placed == [placed.index(position) + 1 for position in placed]
        assert rules.load(rules.dump(now)) == now
    if system == "hazard":
        assert [now.positions[post - 1] for post in now.order] == list(range(1, len(placed) + 1))
    else:
        scores = [
            now.scores[post - 1] for post in sorted(now.running, key=lambda post: now.positions[post - 1])
        ]
        assert scores == sorted(scores, reverse=True)


def step(hosted, lot):
    """One thing that a host or a rider might do next. Riders answer in any order."""
    view = hosted.view
    if not view.begun and lot.random() < 0.08:
        hosted.pull_up(lot.choice(view.standing.running))
    elif not view.awaiting:
        hosted.advance(defaults="none")
    else:
        post = lot.choice(view.awaiting).post
        own = [prompt for prompt in view.awaiting if prompt.post == post]
        picks = [
            lot.randint(1, prompt.faces) if prompt.faces else lot.choice(prompt.options) for prompt in own
        ]
        play.answer(game_id=view.id, actor=hosted.rider(post), prompt_id=own[0].id, picks=picks)
    hosted.game.refresh_from_db()


def new_race(data, system, sealed, lot):
    entries, options = draw_race(data, system, most=4)
    return Hosted.new(
        system, entries, options=options, sealed=sealed, seed=sealed and lot.randbytes(32).hex()
    )


def record(hosted):
    return record_of(game=hosted.game, actor=Actor())


@pytest.mark.slow
@each_system
@each_kind_of_dice
@few
@given(data=st.data(), lot=LOTS)
def test_replaying_the_record_equals_live_play(db, system, sealed, data, lot):
    hosted = new_race(data, system, sealed, lot)
    while not hosted.game.over:
        step(hosted, lot)
        replayed, view = replay(record(hosted), systems.rulebook()), hosted.view
        # A record cannot say that a choice is awaited: it takes the default, which may end the round.
        if not (view.begun and view.awaiting[0].options):
            assert replayed.standing == view.standing
    assert replayed.seal == ("verified" if sealed else None)


@pytest.mark.slow
@each_system
@each_kind_of_dice
@few
@given(data=st.data(), lot=LOTS)
def test_undo_then_redo_changes_nothing(db, system, sealed, data, lot):
    hosted = new_race(data, system, sealed, lot)
    while not hosted.game.over:
        earlier, number = record(hosted), hosted.view.standing.round
        while not hosted.game.over and hosted.view.standing.round == number:
            step(hosted, lot)
        view, whole = hosted.view, record(hosted)
        if view.standing.round == number or (sealed and view.over):
            break
        assert hosted.undo().view.standing.round == number
        dice, choices = (whole[key][len(earlier[key]) :] for key in ("dice", "choices"))
        hosted.advance(defaults="none") if sealed else hosted.advance(*dice, choices=choices)
        assert (record(hosted), hosted.view.standing, hosted.view.line) == (whole, view.standing, view.line)


@pytest.mark.parametrize(
    ("system", "options"),
    [
        ("race-day", {}),
        ("flat", {"rounds": 50, "jumps": [5] * 50, "aids": True, "handicap": True}),
        ("hazard", {"checkpoints": 30}),
    ],
)
def test_a_ten_runner_snapshot_stays_under_8_kb_in_any_round(db, system, options):
    lot = random.Random(1)
    sure = {"flat": {"horsemanship": 4, "crop": True}, "hazard": {"rider_control": 20}}.get(system, {})
    entries = [
        {"name": f"The Marquess of Saltmarsh {post}", **RACING_SYSTEMS[system].roll_up(lot), **sure}
        for post in range(10, 20)
    ]
    hosted = Hosted.new(system, entries, options=options, seed="7" * 64)
    while not hosted.game.over:
        choices = [prompt.options[-1] for prompt in hosted.view.awaiting]
        hosted.advance(choices=choices, defaults="none")
        assert max(len(frame.text.encode()) for frame in frames.snapshot(hosted.view)) < SNAPSHOT_BYTES
