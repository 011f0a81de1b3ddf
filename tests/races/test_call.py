"""The call, held against the standings of thousands of seeded games. No database is needed."""

import json
import random
import re
from collections import Counter
from string import Formatter
from unittest.mock import Mock

import pytest

from busting import call as ride_call
from dice.asks import Choose, Roll
from dice.rules import Intervention
from live.engine import systems
from races.call.commentary import NAMED, chosen_facts
from races.call.lines import LINES
from races.systems import RACING_SYSTEMS

RACES = 2000
NAMED_KINDS = {"break", "takes the lead", "charge from last", "favourite fades", "upset", "streak"}
NAMED_KINDS |= {"passes", "followed", "placed", "trails", "third"}
SCORED_KINDS = NAMED_KINDS | {"just behind", "neck and neck", "level last", "duel", "level", "photo finish"}
KINDS_OF = {
    "race-day": SCORED_KINDS | {"dead heat", "wins the run-off"},
    "flat": SCORED_KINDS | {"in the pack", "also ran", "fell", "all over", "no finisher"},
    "hazard": NAMED_KINDS | {"in order", "thrown", "injured", "hurt", "checkpoint"},
}


def played_round(rules, setup, standing, lot):
    play, answers = rules.play_round(setup, standing), None
    try:
        while True:
            match play.send(answers):
                case Roll(dice):
                    answers = [lot.randint(1, die.faces) for die in dice]
                case Choose(choices):
                    answers = [lot.choice(choice.options) for choice in choices]
                case _:
                    answers = ()
    except StopIteration as end:
        return end.value


def called(key, options, entries, seed, game_id=None, meddling=0.04, stored=json.dumps):
    """Each scene of one game, with its line."""
    system, lot = systems.get(key), random.Random(seed)
    rules = system.rules
    setup = rules.setup(options, entries)
    looks = [{"streak": lot.choice([0, 0, 0, 1, 4])} for _ in entries]
    weights = [lot.random() ** 2 for _ in entries]
    opening = [weight / sum(weights) for weight in weights]
    now, memory, event = rules.start(setup), {}, next(iter(rules.events))
    while not now.finished:
        if lot.random() < meddling:
            after = rules.apply(
                setup, now, Intervention(kind=event, post=lot.choice(getattr(now, "running", [1])))
            )
        else:
            after = played_round(rules, setup, now, lot)
        name = rules.round_name(setup, max(after.round, 1))
        scene = systems.CommentaryInput(
            setup, looks, now, after, memory, game_id or f"game-{seed}", name, opening
        )
        line, memory = system.call(scene)
        memory = json.loads(stored(memory))
        yield scene, line
        now = after


def random_race(key, seed, size=None):
    lot = random.Random(f"field-{seed}")
    size = size or (20 if seed % 50 == 0 else lot.randint(2, 8))
    entries = [{"name": f"Runner {post}", **RACING_SYSTEMS[key].roll_up(lot)} for post in range(1, size + 1)]
    options = {"ties": lot.choice(["dead-heat", "run-off"])}
    if key == "flat":
        jumps = [lot.choice([None, None, 5, 10, 15]) for _ in range(lot.randint(1, 7))]
        options |= {"rounds": len(jumps), "jumps": jumps, "aids": True}
    if key == "hazard":
        options = {"checkpoints": lot.randint(1, size)}
        entries = [entry | {"injury_slots": lot.randint(1, 3)} for entry in entries]
    return options, entries


def placings(standing):
    """Worked out from the scores or the order, and not from the positions that the call reads."""
    running = [post for post, why in enumerate(standing.out, 1) if not why]
    if standing.scores is None:
        return {post: standing.order.index(post) + 1 if standing.round else 1 for post in running}
    merits = {post: (standing.scores[post - 1], standing.run_off[post - 1]) for post in running}
    return {post: 1 + sum(other > merit for other in merits.values()) for post, merit in merits.items()}


def holds_true(fact, scene):
    before, after = scene.before, scene.after
    was, now = placings(before), placings(after)
    who, other, number = set(fact.who), set(fact.other), fact.number
    one = fact.who[0] if len(who) == 1 else None

    def at(places, position):
        return {post for post in places if places[post] == position}

    def lead(standing, places):
        return standing.scores[one - 1] - max(standing.scores[post - 1] for post in places if post != one)

    def last(places):
        return one and all(place < places[one] for post, place in places.items() if post != one)

    def passed():
        return sum(was[post] < was[one] and now[post] > now[one] for post in now)

    def favourite(post):
        return all(
            chance < scene.opening[post - 1] for at, chance in enumerate(scene.opening, 1) if at != post
        )

    def behind(ahead, post):
        return after.scores[ahead - 1] - after.scores[post - 1]

    front, led, gone = at(now, 1), at(was, 1), was.keys() - now.keys()
    going, run_off = not after.finished, getattr(before, "at_wire", False)
    leads, shared = one and who == front, len(who) > 1 and who == front
    chased = leads and other and other == at(now, 2)
    followed = going and one and who == at(now, number) and len(other) == 1 and other == at(now, number + 1)
    match fact.kind:
        case "break":
            return going and leads and (before.round, after.round) == (0, 1)
        case "level break":
            return going and shared and (before.round, after.round) == (0, 1)
        case "level":
            return going and shared and not after.at_wire
        case "takes the lead":
            return going and leads and one not in led and other and other <= led & now.keys()
        case "edges ahead":
            return going and leads and one in led and other and other <= (led - who) & now.keys()
        case "left in front":
            return going and leads and led != who and led - who <= gone
        case "holds":
            return going and chased and led == who
        case "draws away":
            return going and chased and led == who and lead(before, now) < number == lead(after, now)
        case "pressed":
            return going and chased and led == who and lead(before, was) > number == lead(after, now) > 0
        case "alone":
            return going and one and who == now.keys()
        case "to a run-off" | "still level":
            return going and shared and after.at_wire and run_off == (fact.kind == "still level")
        case "wins the run-off" | "left the winner":
            rolled = after.round > before.round
            return not going and leads and run_off and rolled == (fact.kind == "wins the run-off")
        case "photo finish":
            return not going and chased and lead(after, now) == 1
        case "wins late":
            return not going and chased and before.round and passed()
        case "wins clear":
            return not going and chased and number == lead(after, now) >= 6
        case "wins":
            return not going and chased
        case "dead heat":
            return not going and shared
        case "sole finisher":
            return not going and one and who == now.keys()
        case "no finisher":
            return not going and not now
        case "pulled up" | "fell" | "thrown" | "injured":
            return one in gone and after.out[one - 1] == fact.kind
        case "several out":
            return len(who) > 1 and who <= gone
        case "slow away":
            return after.round == 1 and len(now) > 1 and last(now)
        case "trails":
            return going and len(now) > 1 and last(now)
        case "charge from last":
            return last(was) and passed() >= 3 and number == now[one] < was[one]
        case "moves up":
            return passed() >= 2 and number == now[one] < was[one]
        case "neck and neck":
            return going and len(who) > 1 and who == at(now, number)
        case "just behind":
            return going and len(who) > 1 and all(behind(min(front), post) == 1 for post in who)
        case "level last":
            return going and len(who) > 1 and who == at(now, max(now.values())) != front
        case "in the pack":
            return going and who and who <= at(now, number) and len(at(now, number)) > 4
        case "passes":
            return followed and before.round and was[fact.other[0]] < was[one] > number
        case "duel":
            return followed and behind(one, fact.other[0]) == 1
        case "followed":
            return followed
        case "in order":
            return going and all(at(now, place) == {post} for place, post in enumerate(fact.who, number))
        case "placed":
            return going and one and who == at(now, number)
        case "third":
            return not going and one and who == at(now, 3)
        case "also ran":
            return not going and who and who <= now.keys() - front
        case "favourite fades":
            return favourite(one) and number == now[one] > was[one]
        case "favourite wins":
            return not going and leads and favourite(one)
        case "upset":
            (beaten,) = other
            long_odds = scene.opening[one - 1] * 2 <= scene.opening[beaten - 1]
            return not going and leads and favourite(beaten) and long_odds
        case "streak":
            return not going and one in front and number == scene.looks[one - 1]["streak"] + 1 > 1
        case "all over":
            height = scene.setup.options.jumps[after.round - 1]
            return height and len(was) > 1 and all(after.jumps[post].total > height for post in was)
        case "checkpoint":
            return any(turn.outcome == "checkpoint" for turn in after.turns) and number == after.reached
        case "hurt":
            return one in now and any((turn.post, turn.outcome) == (one, "is hurt") for turn in after.turns)
    raise AssertionError(f"Nothing checks “{fact.kind}”.")


@pytest.mark.parametrize("key", RACING_SYSTEMS)
def test_every_claim_is_true_and_no_line_is_heard_twice(key):
    heard = Counter()
    for seed in range(RACES):
        lines = []
        for scene, line in called(key, *random_race(key, seed), seed):
            for fact in chosen_facts(scene):
                assert holds_true(fact, scene), (seed, fact, line)
                heard[fact.kind] += 1
            lines.append(line)
        assert all(lines), seed
        assert len(set(lines)) == len(lines), seed
    assert KINDS_OF[key] <= heard.keys()


def posts_in(line):
    return {int(post) for post in re.findall(r"Runner (\d+)", line)}


def named_in(race):
    return set().union(*(posts_in(line) for _, line in race))


@pytest.mark.parametrize("key", RACING_SYSTEMS)
def test_every_runner_is_named_and_the_lines_stay_short(key):
    lengths = []
    for seed in range(19 * 20):
        size = 2 + seed % 19
        race = list(called(key, *random_race(key, seed, size), seed))
        assert named_in(race) == set(range(1, size + 1)), seed
        for scene, line in race:
            chosen = chosen_facts(scene)
            assert all(holds_true(fact, scene) for fact in chosen), (seed, line)
            assert posts_in(line) == {post for fact in chosen for post in fact.named}, (seed, line)
            assert len(line) < 400, (seed, line)
            lengths.append(len(chosen))
    assert sum(length <= 3 for length in lengths) > 0.75 * len(lengths)


@pytest.mark.parametrize("size", range(2, 21))
@pytest.mark.parametrize("jump", [None, 15, 100])
def test_a_race_of_one_round_names_every_runner(size, jump):
    for seed in range(5):
        options, entries = random_race("flat", seed, size)
        race = called("flat", options | {"rounds": 1, "jumps": [jump]}, entries, seed)
        assert named_in(race) == set(range(1, size + 1))


@pytest.mark.parametrize("key", RACING_SYSTEMS)
def test_a_memory_with_no_note_of_who_was_named_still_serves(key):
    def without_names(memory):
        return json.dumps({kind: count for kind, count in memory.items() if kind != NAMED})

    for seed in range(20):
        *_, (scene, line) = called(key, *random_race(key, seed, 8), seed, stored=without_names)
        assert posts_in(line) >= set(scene.after.running)


def race_day_lines(*rounds):
    system = systems.get("race-day")
    setup = system.rules.setup({}, [{"name": f"Runner {post}"} for post in range(1, len(rounds[0]) + 1)])
    now, memory = system.rules.start(setup), {}
    for dice in rounds:
        lot = Mock(randint=Mock(side_effect=dice))
        after = played_round(system.rules, setup, now, lot)
        line, memory = system.call(systems.CommentaryInput(setup, [], now, after, memory, "game", "a call"))
        now = after
        yield line


def test_the_example_in_the_rules_is_called_as_its_announcer_does():
    _, line = race_day_lines([2, 4, 6, 2, 3, 6], [6, 3, 2, 6, 4, 1])
    front, chasers = "Runner 1, Runner 3 and Runner 4", "Runner 2, Runner 5 and Runner 6"
    assert line.startswith(tuple(each.format(who=front) for each in LINES["level"]))
    assert line.endswith(tuple(each.format(who=chasers) for each in LINES["just behind"]))


@pytest.mark.parametrize(("size", "unit"), [(2, "furlong"), (3, "point")])
def test_a_margin_has_the_unit_of_the_standings(size, unit):
    races = (called("flat", *random_race("flat", seed, size), seed) for seed in range(40))
    said = " ".join(line for race in races for _, line in race)
    assert set(re.findall(r"\d (furlong|point)", said)) == {unit}


def test_a_ride_is_called_as_it_went():
    heard = set()
    for seed in range(RACES):
        entry = {"name": "Dust", "rider": "Tex", "strength": 6 + seed % 20, "riding": 20 - seed % 7}
        tack, lines = seed % 3 > 0, []
        for scene, line in called("busting", {"tack": tack}, [entry], seed, meddling=0.01):
            ride = scene.after
            kind = ride.outcome or ("hangs on" if ride.turns[-1].check else ride.turns[-1].move)
            said = re.sub(r"^Turn \d+: ", "", line)
            assert said in [each.format(horse="Dust", rider="Tex") for each in ride_call.LINES[kind]]
            assert tack or kind not in ("roll", "sunfish", "smash")
            assert kind != "winded" or ride.round == 20
            heard.add(kind)
            lines.append(line)
        assert len(set(lines)) == len(lines), seed
    assert heard == ride_call.LINES.keys()


@pytest.mark.parametrize("size", [2, 20])
@pytest.mark.parametrize(
    ("key", "options"), [("flat", {"rounds": 50}), ("hazard", {"checkpoints": 50, "spooking": False})]
)
def test_the_longest_races_repeat_no_line(key, options, size):
    entries = [{"name": f"Runner {post}", **RACING_SYSTEMS[key].typical} for post in range(size)]
    for seed in range(4):
        lines = [line for _, line in called(key, options, entries, seed, meddling=0)]
        assert len(set(lines)) == len(lines) > 10


@pytest.mark.parametrize("key", RACING_SYSTEMS)
def test_the_same_game_is_called_in_the_same_words(key):
    def lines(game_id):
        return [line for seed in range(5) for _, line in called(key, *random_race(key, seed), seed, game_id)]

    assert lines("one") == lines("one") != lines("another")


def test_each_line_is_its_own_and_has_only_known_gaps():
    every = [line for lines in LINES.values() for line in lines]
    assert len(set(every)) == len(every)
    assert {gap for line in every for _, gap, _, _ in Formatter().parse(line)} <= {
        *(None, "who", "other", "number", "place", "margin")
    }


def test_the_lines_of_a_kind_name_the_same_runners():
    for kind, lines in LINES.items():
        assert len({("{who}" in line, "{other}" in line) for line in lines}) == 1, kind


def test_verbs_agree_with_any_count_of_names():
    several = {"level break", "level", "to a run-off", "still level", "dead heat", "several out"}
    several |= {"neck and neck", "just behind", "level last", "in order"}
    for kind, lines in LINES.items():
        wrong = r"\{who\} (is|has|was)\b" if kind in several else r"\{who\} (are|have|were)\b"
        for line in lines:
            assert not re.search(wrong, line)
            assert kind not in ("in the pack", "also ran") or not re.search(r"\{who\} (is|has|was)\b", line)
            # Only an upset's `other`, the favourite, is sure to be one runner.
            assert kind == "upset" or not re.search(r"\{other\} (is|are|has|have|was|were)\b", line)


@pytest.mark.parametrize(
    ("count", "names"),
    [(2, "1 and 2"), (4, "1, 2, 3 and 4"), (5, "1, 2, 3 and 2 others")],
)
def test_names_are_listed_as_a_caller_would(count, names):
    (line,) = race_day_lines([5] * count)
    assert line.replace("Runner ", "") in [each.format(who=names) for each in LINES["level break"]]
