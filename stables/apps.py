from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import StringConverter


class SubjectConverter(StringConverter):
    regex = "horse|rider|stable"


class HorseOrRiderConverter(StringConverter):
    regex = "horse|rider"


register_converter(SubjectConverter, "subject")
register_converter(HorseOrRiderConverter, "horse_or_rider")


class StablesConfig(AppConfig):
    name = "stables"
