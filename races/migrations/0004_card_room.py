import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("races", "0003_a_room_for_each_card")]

    operations = [
        migrations.RenameField(model_name="card", old_name="key", new_name="room"),
        migrations.AlterField(
            model_name="card",
            name="room",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="card", to="live.room"
            ),
        ),
    ]
