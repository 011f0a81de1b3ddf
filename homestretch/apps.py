from django.apps import AppConfig


class HomestretchConfig(AppConfig):
    name = "homestretch"

    def ready(self) -> None:
        from homestretch import deleting, receipts
        from live import background

        background.every(600, receipts.forget_old)
        background.every(2, deleting.clear_away)
