from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from live import background
        from races import courses
        from races.cards.clockwork import run_due_cards
        from races.plug import register
        from races.systems import DISCIPLINES

        for discipline in DISCIPLINES.values():
            register(discipline)
        background.every(0.5, run_due_cards)
        user_logged_in.connect(courses.adopt)
