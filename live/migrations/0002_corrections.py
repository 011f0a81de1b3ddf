from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="event",
            name="one_event_per_change",
        ),
        migrations.AddField(
            model_name="event",
            name="correction",
            field=models.JSONField(blank=True, help_text="A live.engine.state.Correction.", null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="corrections",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="speakers",
            field=models.JSONField(
                default=dict, help_text="Whom each name in chat rolls for: see live.engine.pasting. Private."
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                help_text="round, part (of one), abandon, say, correction, or an event of the rules.",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="bound",
            field=models.JSONField(
                default=dict,
                help_text="Choices from undone rounds. Sealed dice hold to them, and typed dice default to them.",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["game", "version"], name="event_of_game"),
        ),
    ]
