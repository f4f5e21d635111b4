from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0013_crowds")]

    operations = [
        migrations.AddField(
            model_name="sheetentry", name="saved_at", field=models.DateTimeField(null=True)
        ),
    ]
