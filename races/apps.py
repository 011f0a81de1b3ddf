from django.apps import AppConfig


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from live import background
        from races.cards.clockwork import run_due_cards
        from races.plug import register
        from races.systems import DISCIPLINES

        for discipline in DISCIPLINES.values():
            register(discipline)
        background.every(0.5, run_due_cards)
