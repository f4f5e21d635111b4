from django.db import migrations, models


def give_rankings_five(apps, schema_editor):
    campaigns = apps.get_model("annotation", "Campaign").objects
    campaigns.using(schema_editor.connection.alias).filter(is_ranking=True).update(
        systems_per_screen=5
    )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0009_budgets_and_rounds")]

    operations = [
        migrations.RenameField("campaign", "side_by_side", "is_ranking"),
        migrations.AddField(
            "campaign", "systems_per_screen", models.PositiveSmallIntegerField(default=1)
        ),
        migrations.AddField("campaign", "marks_differences", models.BooleanField(default=False)),
        migrations.AddField("campaign", "passage_per_page", models.BooleanField(default=False)),
        migrations.AddField(
            "campaign", "prefill_from", models.CharField(blank=True, max_length=100)
        ),
        migrations.RunPython(give_rankings_five, migrations.RunPython.noop),
    ]
