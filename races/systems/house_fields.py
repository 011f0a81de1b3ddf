"""Form fields for the house rules that are more than one number."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import forms

from dice.rules import NAME_LENGTH, clean_name
from races.rules.flat import POINTS, never_rising
from races.rules.house import one_purse
from races.rules.purse import PER_CENT
from races.rules.race_day import CALLS, MOST_CALLS, usual_calls
from races.systems.differences import listed


class TypedCalls(NamedTuple):
    number: str
    names: Sequence[str]
    """A call that has none takes its usual name."""

    @classmethod
    def of(cls, calls: "TypedCalls | Sequence[str] | None") -> "TypedCalls":
        if isinstance(calls, TypedCalls):
            return calls
        calls = calls or CALLS
        pairs = zip(calls, usual_calls(len(calls)), strict=True)
        return cls(str(len(calls)), ["" if name == usual else name for name, usual in pairs])

    @property
    def length(self) -> int | None:
        number = self.number.strip() or str(len(CALLS))
        return int(number) if re.fullmatch(r"\d{1,2}", number) and 1 <= int(number) <= MOST_CALLS else None

    @property
    def boxes(self) -> list[str]:
        return [*self.names, *[""] * MOST_CALLS][:MOST_CALLS]


class CallsWidget(forms.Widget):
    template_name = "races/widgets/calls.html"
    use_fieldset = True

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> TypedCalls:
        names = [data.get(f"{name}-{number}", "") for number in range(1, MOST_CALLS + 1)]
        return TypedCalls(data.get(name, ""), names)

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        typed = TypedCalls.of(value)
        usual = TypedCalls("", usual_calls(typed.length or len(CALLS))).boxes
        return {
            "name": name,
            "number": typed.number,
            "boxes": list(zip(typed.boxes, usual, strict=True)),
            "usual": ";".join(",".join(usual_calls(count)) for count in range(1, MOST_CALLS + 1)),
            "longest": NAME_LENGTH,
        }


class CallsField(forms.Field):
    widget = CallsWidget

    def __init__(self) -> None:
        super().__init__(
            label="The calls",
            required=False,
            initial=list(CALLS),
            help_text="Everyone rolls once at each call. Type over a name to give that call your own.",
        )

    def to_python(self, value: Any) -> list[str]:
        typed = TypedCalls.of(value)
        if not typed.length:
            raise forms.ValidationError(f"A race has from 1 to {MOST_CALLS} calls.")
        calls = usual_calls(typed.length)
        for at, name in enumerate(typed.boxes[: typed.length]):
            try:
                calls[at] = clean_name(name) if name.strip() else calls[at]
            except ValueError as error:
                raise forms.ValidationError(f"The name of call {at + 1} {error}.") from error
        return calls


class PlacesField(forms.Field):
    """A number from 0 to 100 for each of the first places, typed in one box."""

    noun: str
    standard: Sequence[int]
    pattern, kind = r"\d{1,3}", "whole number"

    def __init__(self, *, label: str, help_text: str) -> None:
        widget = forms.TextInput({"placeholder": listed(self.standard), "autocomplete": "off"})
        super().__init__(
            label=label, required=False, initial=list(self.standard), help_text=help_text, widget=widget
        )

    def checked(self, words: Sequence[str]) -> Sequence[float]:
        raise NotImplementedError

    def prepare_value(self, value: Any) -> Any:
        return listed(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Sequence[float]:
        words = re.findall(r"[^\s,;/%]+", self.prepare_value(value) or "") or list(map(str, self.standard))
        if len(words) > 20:
            raise forms.ValidationError(f"That is {len(words)} places, and a race has at most 20.")
        for word in words:
            if not re.fullmatch(self.pattern, word) or float(word) > 100:
                raise forms.ValidationError(f"“{word[:20]}” is not a {self.kind} from 0 to 100.")
        try:
            return self.checked(words)
        except ValueError as error:
            raise forms.ValidationError(f"The {self.noun} {error}.") from error


class PointsField(PlacesField):
    noun, standard = "points", POINTS

    def __init__(self) -> None:
        super().__init__(
            label="Points for each round",
            help_text="For the fastest, the second and so on, such as 5, 3, 2, 1. Two riders race for furlongs instead.",
        )

    def checked(self, words: Sequence[str]) -> list[int]:
        return never_rising(list(map(int, words)))


class SharesField(PlacesField):
    noun, standard = "shares", PER_CENT
    pattern, kind = r"\d{1,3}(\.\d+)?", "number"

    def __init__(self) -> None:
        super().__init__(
            label="Shares of a prize",
            help_text="Per cent for first, second and so on, such as 50, 30, 20. What is left over is not paid.",
        )

    def checked(self, words: Sequence[str]) -> list[float]:
        return one_purse(list(map(float, words)))
