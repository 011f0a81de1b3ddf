from django.apps import AppConfig


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from races.plug import register
        from races.systems import DISCIPLINES

        for discipline in DISCIPLINES.values():
            register(discipline)
