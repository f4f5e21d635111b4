from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0014_sheet_dates")]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="overlap_is_default",
            field=models.BooleanField(default=False),
        ),
    ]
