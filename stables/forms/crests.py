from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from clubs.models import Club
from stables.forms.horses import LARGEST_PICTURE


class ParagraphsField(forms.CharField):
    """A browser counts a line break as one character, and sends it as two."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class CrestForm(forms.Form):
    upload = forms.FileField(
        label="Crest",
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text="A JPEG, PNG, WebP or GIF picture. A square one looks best.",
    )
    no_crest = forms.BooleanField(label="Remove the picture, and use the club’s initials", required=False)
    description = ParagraphsField(
        max_length=Club._meta.get_field("description").max_length,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="Who you are, where you ride and when you meet. It heads the club’s home page.",
    )

    def __init__(self, club: Club, **kwargs: Any) -> None:
        super().__init__(initial={"description": club.description}, **kwargs)
        if not hasattr(club, "crest"):
            del self.fields["no_crest"]

    def clean_upload(self) -> "UploadedFile[bytes] | None":
        upload: UploadedFile[bytes] | None = self.cleaned_data["upload"]
        if upload and (upload.size or 0) > LARGEST_PICTURE:
            raise forms.ValidationError(f"A picture is at most {LARGEST_PICTURE // 10**6} MB.")
        return upload
