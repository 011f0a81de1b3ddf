from django.apps import AppConfig


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from live import systems
        from races.systems import DISCIPLINES

        for discipline in DISCIPLINES.values():
            systems.register(discipline.system)
