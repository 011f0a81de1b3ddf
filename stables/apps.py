from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import StringConverter


class SubjectConverter(StringConverter):
    regex = "horse|rider|stable"


class ResidentConverter(StringConverter):
    regex = "horse|rider"


register_converter(SubjectConverter, "subject")
register_converter(ResidentConverter, "resident")


class StablesConfig(AppConfig):
    name = "stables"
