"""The guard that stands over every other test does catch a write that skips the services."""

import pytest

from clubs.models import Club


@pytest.mark.parametrize("module", ["races.views.cards", "api.clubs", "homestretch.management.commands.demo"])
def test_a_view_the_api_or_a_command_cannot_write_by_itself(db, module):
    with pytest.raises(AssertionError, match=f"{module} writes without a service"):
        exec("Club.objects.update(name='x')", {"__name__": module, "Club": Club})
