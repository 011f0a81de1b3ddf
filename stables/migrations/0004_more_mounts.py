from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stables", "0003_remember_imports"),
    ]

    operations = [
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
                    ("orange", "Orange"),
                    ("tawny", "Tawny"),
                    ("cream", "Cream"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="horse",
            name="shape",
            field=models.CharField(
                blank=True,
                choices=[
                    ("horse", "Horse or other equine"),
                    ("unicorn", "Unicorn (equine)"),
                    ("pegasus", "Winged horse (equine)"),
                    ("wolf", "Wolf (non-equine)"),
                    ("dragon", "Dragon (non-equine)"),
                    ("bird", "Bird (non-equine)"),
                    ("cat", "Big cat (non-equine)"),
                    ("ram", "Ram (non-equine)"),
                    ("camel", "Camel (non-equine)"),
                    ("boar", "Boar (non-equine)"),
                    ("lizard", "Running lizard (non-equine)"),
                ],
                help_text="Decides its class and drawing.",
                max_length=10,
                verbose_name="Kind",
            ),
        ),
    ]
