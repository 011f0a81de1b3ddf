import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "homestretch.settings")
http = get_asgi_application()

from live.sockets import routes  # noqa: E402  Models load only once Django is set up.

application = ProtocolTypeRouter({"http": http, "websocket": URLRouter(routes)})
