from hashlib import sha256

from django.db import migrations, models

import annotation.models.judges


def give_secrets(apps, schema_editor):
    """They are not drawn at random, so a backup from before the upgrade gets the same ones."""
    Judge = apps.get_model("annotation", "Judge")
    judges = list(Judge.objects.select_related("campaign"))
    for judge in judges:
        seed = f"{judge.token} {judge.created_at} {judge.campaign.created_at}"
        judge.secret = sha256(seed.encode()).hexdigest()[:32]
    Judge.objects.bulk_update(judges, ["secret"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0015_pools")]

    operations = [
        migrations.AddField(
            model_name="campaign", name="restored_at", field=models.BigIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="judge",
            name="secret",
            field=models.CharField(default=annotation.models.judges.new_secret, max_length=32),
        ),
        migrations.RunPython(give_secrets, migrations.RunPython.noop),
    ]
