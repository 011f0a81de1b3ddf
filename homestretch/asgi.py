import os

import django
from channels.routing import ProtocolTypeRouter, URLRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "homestretch.settings")
django.setup(set_prefix=False)

from homestretch.server import startup  # noqa: E402  Models load only once Django is set up.
from homestretch.server.handler import django_handler  # noqa: E402
from homestretch.server.queues import Queued  # noqa: E402
from homestretch.server.shared_pages import SharedPages  # noqa: E402
from homestretch.server.static_files import StaticFiles  # noqa: E402
from homestretch.server.threads import KeptThreads  # noqa: E402
from live.realtime.sockets import routes  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": startup.started_by_first_request(
            StaticFiles(SharedPages(Queued(KeptThreads(django_handler()))))
        ),
        "websocket": URLRouter(routes),
        "lifespan": startup.lifespan,
    }
)
startup.start_with_daphne()
