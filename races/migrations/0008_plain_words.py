from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0007_championships"),
    ]

    operations = [
        migrations.AlterField(
            model_name="card",
            name="automatic",
            field=models.BooleanField(
                default=False, verbose_name="The race night runs itself from its start time"
            ),
        ),
        migrations.AlterField(
            model_name="race",
            name="counts",
            field=models.BooleanField(
                default=True,
                help_text="Equine, non-equine and stakes races always do.",
                verbose_name="An open race of five or more moves the bonus",
            ),
        ),
        migrations.AlterField(
            model_name="race",
            name="name",
            field=models.CharField(
                blank=True, help_text="Races of the same name share a list of past winners.", max_length=80
            ),
        ),
    ]
