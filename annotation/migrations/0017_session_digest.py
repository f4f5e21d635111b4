from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0016_tickets")]

    operations = [
        migrations.AddField(
            model_name="judge",
            name="session_digest",
            field=models.CharField(blank=True, max_length=16),
        ),
    ]
