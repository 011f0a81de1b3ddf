import os

import django
from channels.routing import ProtocolTypeRouter, URLRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "homestretch.settings")
django.setup(set_prefix=False)

from homestretch.handler import Handler  # noqa: E402
from live.realtime.sockets import routes  # noqa: E402  Models load only once Django is set up.

application = ProtocolTypeRouter({"http": Handler(), "websocket": URLRouter(routes)})
