from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0009_reviews"),
        ("evaluation", "0004_matches"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="segmentscore",
            index=models.Index(
                condition=models.Q(("detail__gt", "")), fields=["metric"], name="naming_errors"
            ),
        ),
    ]
