from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stables", "0005_move_to_own_mounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="horse",
            name="races_as_picture",
            field=models.BooleanField(
                default=False,
                help_text="Anyone who has a race's link then sees the picture.",
                verbose_name="Race as its picture",
            ),
        ),
    ]
