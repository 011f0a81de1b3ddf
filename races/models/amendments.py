from collections.abc import Sequence

from django.db import models

from live.models import Game
from races.rules.amending import amended


class AmendmentQuerySet(models.QuerySet["Amendment"]):
    def in_force(self, game_id: str) -> "AmendmentQuerySet":
        return self.filter(game=game_id, taken_back_at=None).select_related("game")

    def positions(self, game_id: str, by_the_dice: Sequence[int | None]) -> list[int | None]:
        return amended(by_the_dice, self.in_force(game_id).values_list("post", "behind"))


class Amendment(models.Model):
    """A steward's change to the order that the dice gave. It outlasts an undo or a correction of the finish."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="amendments")
    post = models.PositiveSmallIntegerField()
    behind = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The post that it is placed behind. Empty if it is disqualified."
    )
    reason = models.CharField(max_length=300)
    at = models.DateTimeField(auto_now_add=True)
    taken_back_at = models.DateTimeField(null=True, blank=True)

    objects = AmendmentQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        name = self.game.entries[self.post - 1]["name"]
        if self.behind is None:
            return f"{name} is disqualified"
        return f"{name} is placed behind {self.game.entries[self.behind - 1]['name']}"
