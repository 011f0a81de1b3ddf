from typing import Any

from django import forms

from clubs.models import Club, Membership


class MemberField(forms.ModelChoiceField[Membership]):
    def label_from_instance(self, obj: Membership) -> str:
        return str(obj.user)


class AdjustForm(forms.Form):
    membership = MemberField(Membership.objects.none(), label="Member")
    amount = forms.IntegerField(label="Amount to grant", min_value=1, required=False)
    why = forms.CharField(max_length=200, help_text="Everyone who can see the leaderboard sees this.")

    def __init__(self, club: Club, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        members: Any = self.fields["membership"]
        members.queryset = club.memberships.select_related("user").order_by("user__username")
        self.fields["amount"].required = self.is_bound and "reset" not in self.data
