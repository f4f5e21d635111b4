from django.db import migrations, models
from django.db.models import OuterRef


def fill_in(apps, schema_editor):
    answer = apps.get_model("annotation", "Answer").objects.filter(id=OuterRef("answer"))
    accepted = apps.get_model("annotation", "Draft").objects.exclude(accepted_by="")
    accepted.update(accepted_source=answer.values("judgement__item__segment__source"))


class Migration(migrations.Migration):
    dependencies = [("annotation", "0017_session_digest")]

    operations = [
        migrations.AddField(
            model_name="draft", name="accepted_source", field=models.TextField(blank=True)
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
