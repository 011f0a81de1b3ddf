from django.apps import AppConfig


class BustingConfig(AppConfig):
    name = "busting"

    def ready(self) -> None:
        from busting.plug import SYSTEM
        from live import systems

        systems.register(SYSTEM)
