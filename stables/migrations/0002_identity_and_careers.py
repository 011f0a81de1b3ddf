import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_time_zone_and_removals"),
        ("stables", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=6)),
                ("subject_id", models.BigIntegerField()),
                ("text", models.CharField(max_length=60)),
                ("is_id", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "aliases",
            },
        ),
        migrations.CreateModel(
            name="Career",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("places", models.PositiveIntegerField(default=0)),
                ("shows", models.PositiveIntegerField(default=0)),
                ("earnings", models.PositiveBigIntegerField(default=0)),
                ("since", models.DateTimeField(help_text="When these same totals were first imported.")),
                (
                    "up_to",
                    models.DateField(
                        blank=True, help_text="They cover results up to this day, if it is later.", null=True
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="EarlierRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("places", models.PositiveIntegerField(default=0)),
                ("shows", models.PositiveIntegerField(default=0)),
                ("earnings", models.PositiveBigIntegerField(default=0)),
                ("scope", models.CharField(max_length=60)),
            ],
        ),
        migrations.CreateModel(
            name="ImportedRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.BigIntegerField(db_index=True, help_text="See stables.sheets.memory.", null=True),
                ),
                (
                    "subject_id",
                    models.BigIntegerField(help_text="The horse, or in a sheet of riders the rider."),
                ),
                ("stable_id", models.BigIntegerField(null=True)),
                ("result_id", models.BigIntegerField(db_index=True, null=True)),
                (
                    "vague",
                    models.BooleanField(
                        default=False, help_text="It had no date, or only part of one and no race."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=6)),
                ("subject_id", models.BigIntegerField()),
                ("left_id", models.BigIntegerField(help_text="The stable.")),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="stable",
            name="one_stable_per_name",
        ),
        migrations.AddField(
            model_name="batch",
            name="by_hand",
            field=models.BooleanField(
                default=False, help_text="It is one change made on a form, and had no file."
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="undone",
            field=models.JSONField(
                default=dict, help_text="What undoing it has `removed`, by kind, and `kept`, in words."
            ),
        ),
        migrations.AddField(
            model_name="horse",
            name="later_openings",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="By the id of a season in which bonuses started again: this horse's.",
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="deleted",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="result",
            name="first_id",
            field=models.BigIntegerField(blank=True, help_text="For a later version, the first.", null=True),
        ),
        migrations.AddField(
            model_name="result",
            name="outranked",
            field=models.BooleanField(
                db_default=False, default=False, help_text="The rankings have another version."
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="superseded",
            field=models.BooleanField(
                db_default=False, default=False, help_text="The history has another version."
            ),
        ),
        migrations.AlterField(
            model_name="batch",
            name="changes",
            field=models.JSONField(
                default=dict,
                help_text="For each kind: id, fields before and fields after. Also the ids that it `added`.",
            ),
        ),
        migrations.AlterField(
            model_name="horse",
            name="coat",
            field=models.CharField(
                blank=True,
                choices=[
                    ("bay", "Bay"),
                    ("dark-bay", "Dark bay"),
                    ("chestnut", "Chestnut"),
                    ("black", "Black"),
                    ("grey", "Grey"),
                    ("white", "White"),
                    ("palomino", "Palomino"),
                    ("dun", "Dun"),
                    ("roan", "Roan"),
                    ("pinto", "Pinto"),
                    ("brown", "Brown"),
                    ("green", "Green"),
                    ("red", "Red"),
                    ("blue", "Blue"),
                    ("gold", "Gold"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="horse",
            name="name_key",
            field=models.TextField(editable=False, help_text="See stables.names.search_key."),
        ),
        migrations.AlterField(
            model_name="rider",
            name="name_key",
            field=models.TextField(editable=False, help_text="See stables.names.search_key."),
        ),
        migrations.AlterField(
            model_name="stable",
            name="name_key",
            field=models.TextField(editable=False, help_text="See stables.names.search_key."),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("first_id__isnull", False)),
                fields=["club", "first_id"],
                name="result_revised",
            ),
        ),
        migrations.AddIndex(
            model_name="stable",
            index=models.Index(fields=["club", "name_key"], name="stable_by_name"),
        ),
        migrations.AddConstraint(
            model_name="stable",
            constraint=models.UniqueConstraint(fields=("club", "name"), name="one_stable_per_name"),
        ),
        migrations.AddField(
            model_name="alias",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clubs.club"
            ),
        ),
        migrations.AddField(
            model_name="career",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="careers", to="stables.batch"
            ),
        ),
        migrations.AddField(
            model_name="career",
            name="horse",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="careers", to="stables.horse"
            ),
        ),
        migrations.AddField(
            model_name="career",
            name="stable",
            field=models.ForeignKey(
                help_text="When they were imported.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="stables.stable",
            ),
        ),
        migrations.AddField(
            model_name="earlierrecord",
            name="horse",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="earlier_records",
                to="stables.horse",
            ),
        ),
        migrations.AddField(
            model_name="earlierrecord",
            name="stable",
            field=models.ForeignKey(
                help_text="When they were imported.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="stables.stable",
            ),
        ),
        migrations.AddField(
            model_name="importedrow",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rows", to="stables.batch"
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clubs.club"
            ),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(
                fields=("kind", "subject_id", "text", "is_id"), name="one_alias"
            ),
        ),
        migrations.AddConstraint(
            model_name="earlierrecord",
            constraint=models.UniqueConstraint(fields=("horse", "scope"), name="one_earlier_record"),
        ),
    ]
