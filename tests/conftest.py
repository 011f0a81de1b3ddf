import pytest
from django.db import connection
from hypothesis import settings

from tests.support.discord import StandIn
from tests.support.server import Server, drop_template, scratch_database
from tests.support.writes import only_through_services

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_unconfigure(config):
    if not hasattr(config, "workerinput"):
        drop_template()


@pytest.fixture(scope="session", autouse=True)
def discord():
    """Every test and test server finds this stand-in where Discord would be."""
    with StandIn() as stand_in, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOMESTRETCH_DISCORD_API", stand_in.api)
        patch.setattr("django.conf.settings.DISCORD_API", stand_in.api)
        yield stand_in


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    data, module = tmp_path_factory.mktemp("data"), "tests.support.server_settings"
    with scratch_database() as url, Server(data, DATABASE_URL=url, DJANGO_SETTINGS_MODULE=module) as running:
        yield running
    running.assert_no_traceback()


@pytest.fixture
def blank_database():
    with scratch_database(blank=True) as url:
        yield url


@pytest.fixture
def migrated_database():
    with scratch_database() as url:
        yield url


@pytest.fixture
def guild(db):
    from tests.support.clubs import Guild  # Models load only once Django is set up.

    return Guild()


@pytest.fixture(scope="session", autouse=True)
def writes_go_through_services():
    with connection.execute_wrapper(only_through_services):
        yield
