"""Files that arrive over HTTP: kept, previewed, corrected, then imported."""

import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from corpora.formats import limits
from corpora.formats.files import InputFile, distinct_names
from corpora.models import Dataset, Upload
from ground.accounts.models import Project
from ground.errors import InputError
from ground.jobs.queue import cancel, enqueue
from importing.choices import Choices, choices_from
from importing.files import check_amount
from importing.pipeline import carry_out, check
from importing.planning.plan import Plan
from importing.planning.targets import find_dataset, with_known_dataset
from importing.storing.progress import Batch, plain_batch
from importing.web.previews import make_preview, token_of

LARGE_BYTES = 2 * limits.MEGABYTE
LARGE_WITH_RATINGS = 200_000
"""A rating takes only a few bytes of a file, so fewer bytes already make work for a job."""
LARGE_DATASET = 20_000
KEPT_FOR = timedelta(days=2)
_OWN_COLUMNS = {
    "dataset": "dataset_name",
    "source_language": "source_language",
    "target_language": "target_language",
}


def receive(
    project: Project, typed: Mapping[str, Any], files: Sequence["File[Any]"], text: str = ""
) -> Upload:
    """`typed` holds the researcher's choices as a request gave them."""
    if text.strip():
        pasted = InputFile.pasted(text)
        files = [*files, ContentFile(pasted.data, pasted.name)]
    if not files:
        raise InputError("Choose a file, or paste some text.")
    check_amount([file.size for file in files])
    names = [getattr(file, "path_in_folder", file.name) or "file" for file in files]
    upload = Upload(project=project, file_names=distinct_names(names))
    _set_choices(upload, typed)
    _clear_old_uploads()
    _folder(upload).mkdir(parents=True)
    for path, file in zip(_paths(upload), files, strict=True):
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
    upload.is_large = _is_large(upload)
    upload.save()
    return upload


def typed_choices(upload: Upload) -> dict[str, Any]:
    return {**upload.options, **{key: getattr(upload, name) for key, name in _OWN_COLUMNS.items()}}


def choices_of(upload: Upload) -> Choices:
    return choices_from(typed_choices(upload))


def correct(upload: Upload, typed: Mapping[str, Any]) -> None:
    if upload.imported_into_id or _is_importing(upload):
        raise InputError("This upload has gone to be imported, so it cannot be changed.")
    _set_choices(upload, typed_choices(upload) | dict(typed))
    upload.save(update_fields=[*_OWN_COLUMNS.values(), "options"])


def start_preview(upload: Upload) -> None:
    if upload.is_large:
        _queue(upload, "Reading", "preview", upload)
    else:
        write_preview(upload)


def write_preview(upload: Upload) -> None:
    upload.preview = make_preview(upload.project, _read(upload), choices_of(upload))
    # A job may finish its preview after the researcher has corrected the choices.
    choices = {name: getattr(upload, name) for name in (*_OWN_COLUMNS.values(), "options")}
    waiting = Upload.objects.filter(pk=upload.pk, imported_into=None, **choices)
    waiting.update(preview=upload.preview)


def start_import(upload: Upload) -> None:
    """A second click does nothing. A large upload is left with a running `job`."""
    if upload.imported_into_id or _is_importing(upload):
        return
    try:
        plan = None if upload.is_large else _checked(upload)
    except InputError:
        # The other of two clicks may have removed the files meanwhile.
        upload.refresh_from_db()
        if upload.imported_into_id:
            return
        raise
    with transaction.atomic():
        if not Upload.objects.select_for_update().filter(pk=upload.pk).values_list("pk"):
            raise InputError("This upload has been discarded.")
        upload.refresh_from_db()
        if upload.imported_into_id or _is_importing(upload):
            return
        if plan is None:
            _queue(upload, "Importing", "import", _dataset_of(upload) or upload.project)
            return
        _store(upload, plan, plain_batch)
    _remove_files(upload)


def finish(upload: Upload, batch: Batch = plain_batch) -> None:
    _store(upload, _checked(upload), batch)
    _remove_files(upload)


def discard(upload: Upload) -> None:
    _drop_job(upload)
    _remove_files(upload)
    upload.delete()


def _set_choices(upload: Upload, typed: Mapping[str, Any]) -> None:
    choices = choices_from(typed)
    with_known_dataset(upload.project, choices)
    upload.options = {key: value for key, value in typed.items() if key not in _OWN_COLUMNS}
    for key, name in _OWN_COLUMNS.items():
        setattr(upload, name, getattr(choices, key))


def _checked(upload: Upload) -> Plan:
    plan = check(upload.project, _read(upload), choices_of(upload))
    if (confirmed := upload.options.get("confirmed")) and token_of(plan) not in ("", confirmed):
        raise InputError("These are not the differences that you confirmed. Check them again.")
    return plan


def _store(upload: Upload, plan: Plan, batch: Batch) -> None:
    upload.preview = {"summary": carry_out(plan, batch).summary}
    for part in upload.preview["summary"]["parts"]:
        # Erasing a judge must leave no copy of their name or comments.
        part["changes"] = []
        (part["ratings"] or {}).pop("judges", None)
    upload.imported_into = plan.parts[0].dataset
    Upload.objects.filter(pk=upload.pk).update(
        imported_into=upload.imported_into, preview=upload.preview
    )


def _is_importing(upload: Upload) -> bool:
    return bool(upload.job and upload.job.is_active and upload.job.params["step"] == "import")


def _dataset_of(upload: Upload) -> Dataset | None:
    return find_dataset(upload.project, upload.dataset_name) if upload.dataset_name else None


def _is_large(upload: Upload) -> bool:
    paths = _paths(upload)
    has_ratings = choices_of(upload).expects in ("study", "ratings")
    if has_ratings and sum(path.stat().st_size for path in paths) > LARGE_WITH_RATINGS:
        return True
    # Comparing with a large dataset takes time, however small the file.
    dataset = _dataset_of(upload)
    is_compared = dataset and dataset.segments.filter(position__gt=LARGE_DATASET).exists()
    return bool(is_compared) or sum(map(_unpacked_size, paths)) > LARGE_BYTES


def _queue(upload: Upload, doing: str, step: str, about: Any) -> None:
    _drop_job(upload)
    name = upload.dataset_name or upload.file_names[0]
    params = {"upload": upload.pk, "step": step}
    title = f"{doing} {name}"
    upload.job = enqueue("import", upload.project, title=title, about=about, params=params)
    upload.save(update_fields=["job"])


def _drop_job(upload: Upload) -> None:
    if upload.job:
        cancel(upload.job)
        upload.job.delete()


def _folder(upload: Upload) -> Path:
    return Path(settings.MEDIA_ROOT) / "datasets" / str(upload.folder)


def _paths(upload: Upload) -> list[Path]:
    return [_folder(upload) / str(index) for index in range(len(upload.file_names))]


def _read(upload: Upload) -> list[InputFile]:
    if not _folder(upload).is_dir():
        raise InputError("The uploaded files are no longer kept. Upload them again.")
    return list(map(InputFile.from_path, _paths(upload), upload.file_names))


def _remove_files(upload: Upload) -> None:
    shutil.rmtree(_folder(upload), ignore_errors=True)


def _unpacked_size(path: Path) -> int:
    with suppress(BadZipFile, ValueError, NotImplementedError, OSError), ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def _clear_old_uploads() -> None:
    """Folders go by their own age, because a deleted project leaves no row to find them by."""
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    for folder in Path(settings.MEDIA_ROOT).glob("datasets/*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - KEPT_FOR.total_seconds():
                shutil.rmtree(folder)
