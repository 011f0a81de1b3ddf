import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("live", "0007_a_room_for_each_game")]

    operations = [
        migrations.RemoveField(model_name="game", name="next_game"),
        migrations.AlterField(
            model_name="game",
            name="room",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to="live.room",
            ),
        ),
    ]
