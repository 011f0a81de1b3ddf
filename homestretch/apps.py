from django.apps import AppConfig


class HomestretchConfig(AppConfig):
    name = "homestretch"

    def ready(self) -> None:
        from homestretch import receipts
        from live import background

        background.every(600, receipts.forget_old)
