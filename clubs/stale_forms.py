"""A form that was left open changes only what its user changed.

The page carries a short hash of each value that it showed. When it comes back, a field that the user left alone takes
whatever is stored by then. One that someone else has changed too, and differently, is an error that says so.
"""

import hashlib
import json
from contextlib import suppress
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Model
from django.utils.safestring import SafeString

NAME = "seen_values"


def merge(form: forms.BaseForm) -> SafeString:
    """For a form whose initial values are the stored ones. Returns the hidden input that its page must carry."""
    stored = _stored(form)
    seen = {name: _hash(value) for name, value in stored.items()}
    key = form.add_prefix(NAME)
    if form.is_bound and key in form.data:
        shown = dict(pair.partition(":")[::2] for pair in form.data[key].split())
        if form.is_valid():
            for name in [name for name in stored if shown.get(name, seen[name]) != seen[name]]:
                mine = _hash(form.cleaned_data[name])
                if mine == shown[name]:
                    form.cleaned_data[name] = stored[name]
                elif mine != seen[name]:
                    form.add_error(name, _moved(form.fields[name], stored[name]))
                    shown[name] = seen[name]  # Now that they know, saving again is their decision.
        seen = shown
    return forms.HiddenInput().render(key, " ".join(f"{name}:{digest}" for name, digest in seen.items()))


def _stored(form: forms.BaseForm) -> dict[str, Any]:
    """Each field's initial value, as it would be cleaned had the user sent it back unchanged."""
    values = {}
    for name, field in form.fields.items():
        if not isinstance(field, forms.FileField):
            with suppress(forms.ValidationError):
                values[name] = field.clean(form.get_initial_for_field(field, name))
    return values


def _hash(value: object) -> str:
    def plain(other: Model | datetime) -> object:
        return other.timestamp() if isinstance(other, datetime) else other.pk

    # A browser sends its line breaks as CRLF.
    text = json.dumps(value, default=plain, sort_keys=True).replace("\\r\\n", "\\n")
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _moved(field: forms.Field, value: object) -> str:
    simple = isinstance(value, str | int | Model) and not isinstance(
        field, forms.BooleanField | forms.TypedChoiceField
    )
    what = f" to “{str(value)[:80]}”" if simple else ""
    return f"Someone else changed this{what} while your page was open. Save again to use yours."
