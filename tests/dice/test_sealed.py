import hashlib
import hmac
from collections import Counter

from dice.sealed import new_seed, sealed_die

SEED = "ab" * 32


def test_a_die_is_the_documented_hmac():
    digest = hmac.new(SEED.encode(), b"3:2:call:1:0", hashlib.sha256).hexdigest()
    assert sealed_die(SEED, "3:2:call:1", 10) == int(digest, 16) % 10 + 1


def test_every_face_comes_up_equally_often():
    faces = Counter(sealed_die(SEED, f"{number}:1:call:1", 7) for number in range(14_000))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6, 7]
    assert (
        sum((count - 2000) ** 2 / 2000 for count in faces.values()) < 22.5
    )  # Chi-squared, 6 degrees, p = 0.001


def test_a_draw_that_would_favour_low_faces_is_thrown_again():
    faces = 2**255 + 1  # Nearly half of all draws lie past the last whole multiple.
    for number in range(20):
        draws = [
            int.from_bytes(hmac.digest(SEED.encode(), f"{number}:{n}".encode(), "sha256")) for n in range(30)
        ]
        assert sealed_die(SEED, str(number), faces) == next(draw for draw in draws if draw < faces) + 1


def test_seeds_differ():
    assert len({new_seed() for _ in range(50)}) == 50
