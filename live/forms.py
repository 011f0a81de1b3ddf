"""Form fields made from a rule system's own figures, so that each limit is written once."""

from collections.abc import Callable, Mapping
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from dice.rules import NAME_LENGTH, StrictModel

LABELS = {"ne": "Non-equine", "dead-heat": "Share the win", "run-off": "Roll again"}


def fields_for(
    model: type[StrictModel], custom: Mapping[str, Callable[[], forms.Field]] | None = None
) -> dict[str, forms.Field]:
    keys = {info.alias or name: info for name, info in model.model_fields.items()}
    return {
        key: custom[key]() if custom and key in custom else field_for(key, info) for key, info in keys.items()
    }


def limits(info: FieldInfo) -> tuple[int | None, int | None]:
    least, most = (
        next((getattr(rule, name) for rule in info.metadata if hasattr(rule, name)), None)
        for name in ("ge", "le")
    )
    return least, most


def field_for(key: str, info: FieldInfo) -> forms.Field:
    common: dict[str, Any] = {
        "label": info.title or key.capitalize(),
        "help_text": info.description or "",
        "required": info.is_required(),
        "initial": None if info.is_required() else info.get_default(call_default_factory=True),
    }
    kind = info.annotation
    if get_origin(kind) is Literal:
        return forms.ChoiceField(
            choices=[(value, LABELS.get(value, value.capitalize())) for value in get_args(kind)], **common
        )
    if kind is bool:
        return forms.BooleanField(**common)
    if kind is int or set(get_args(kind)) == {int, NoneType}:
        least, most = limits(info)
        return forms.IntegerField(min_value=least, max_value=most, **common)
    return forms.CharField(max_length=NAME_LENGTH, **common)


def values_from(form: forms.BaseForm, model: type[StrictModel]) -> dict[str, Any]:
    """A valid form's values for a model. A box left empty takes the rules' default."""
    keys = (info.alias or name for name, info in model.model_fields.items())
    return {key: value for key in keys if (value := form.cleaned_data.get(key)) not in (None, "")}


class DiceField(forms.TypedChoiceField):
    """Cleans to whether the dice are sealed."""

    def __init__(self) -> None:
        choices = [("sealed", "Roll for me"), ("typed", "I will type the dice")]
        super().__init__(
            label="Dice", choices=choices, initial="sealed", coerce="sealed".__eq__, widget=forms.RadioSelect
        )


class VoidForm(forms.Form):
    reason = forms.CharField(max_length=300, help_text="It stays on show with the result.")


def code_field(**kwargs: Any) -> forms.CharField:
    attrs = {"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false", "class": "code"}
    return forms.CharField(label="Room code", max_length=20, widget=forms.TextInput(attrs), **kwargs)


class CodeForm(forms.Form):
    code = code_field(help_text="The six letters on the host’s screen.")
