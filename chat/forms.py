from typing import Any

from django import forms


class SecretInput(forms.TextInput):
    """Never filled in again. A password field would have the browser offer to keep it as the site's password."""

    def format_value(self, value: Any) -> None:
        return None


class WebhookForm(forms.Form):
    address = forms.CharField(
        label="Webhook address",
        help_text="Whoever has it can post in the channel, so it is not shown again.",
        widget=SecretInput(
            {
                "autocomplete": "off",
                "spellcheck": "false",
                "inputmode": "url",
                "placeholder": "https://discord.com/api/webhooks/…",
            }
        ),
    )
