from django.db import models


class Receipt(models.Model):
    """A form that has been sent, and the answer that it got. See `homestretch.middleware.receipts`."""

    key = models.CharField(primary_key=True, max_length=64)
    answer = models.BinaryField(null=True, help_text="Encrypted. Empty while the request is being served.")
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.key
