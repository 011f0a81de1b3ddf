from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import StringConverter


class GameConverter(StringConverter):
    regex = "[0-9a-z]{20}"


register_converter(GameConverter, "game")


class LiveConfig(AppConfig):
    name = "live"
