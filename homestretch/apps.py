from django.apps import AppConfig


class HomestretchConfig(AppConfig):
    name = "homestretch"

    def ready(self) -> None:
        from homestretch.registry import connect

        connect()
