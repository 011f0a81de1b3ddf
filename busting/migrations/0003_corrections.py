from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("busting", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="condition",
            name="last_fall",
            field=models.JSONField(
                blank=True,
                help_text="A busting.services.health.Fall, so that it can be corrected.",
                null=True,
            ),
        ),
    ]
