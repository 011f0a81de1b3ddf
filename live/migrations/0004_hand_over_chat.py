from django.db import migrations


class Migration(migrations.Migration):
    """The chat app has taken these two tables over, as they are."""

    dependencies = [("live", "0003_seats"), ("chat", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("Webhook"), migrations.DeleteModel("Message")]
        )
    ]
