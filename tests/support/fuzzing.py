from contextlib import contextmanager

from dice.errors import Refused


class Acceptance:
    """Counts what a fuzzer tries. If nearly all of it is refused at once, the code behind goes untested."""

    def __init__(self):
        self.tried = self.accepted = 0

    def note(self, accepted):
        self.tried += 1
        self.accepted += accepted

    @contextmanager
    def unless_refused(self):
        try:
            yield
        except Refused:
            self.note(False)
        else:
            self.note(True)

    def assert_at_least(self, share):
        print(summary := f"{self.accepted} of {self.tried} inputs were accepted")
        assert self.accepted >= max(share * self.tried, 1), summary
