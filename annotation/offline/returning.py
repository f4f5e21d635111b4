"""Take the files that judges send back, whichever kind each is."""

from collections.abc import Sequence

from django.core.files.uploadedfile import UploadedFile

from annotation.models import Campaign
from annotation.offline.answer_files import is_answer_file, take_answer_file
from annotation.offline.outcome import Problem, ReturnedFile
from annotation.offline.sheet_reading import take_sheet
from corpora.datasets.received import input_file
from corpora.formats.limits import MEGABYTE
from ground.errors import InputError

MOST_MEGABYTES = 20


def take_files(campaign: Campaign, uploads: Sequence[UploadedFile]) -> list[ReturnedFile]:
    """A file that is refused holds up no other."""
    if not uploads:
        raise InputError("Choose at least one file.")
    if campaign.state == Campaign.State.CLOSED:
        raise InputError("The campaign is closed. Reopen it, and upload the files again.")
    return [_take(campaign, upload) for upload in uploads]


def _take(campaign: Campaign, upload: UploadedFile) -> ReturnedFile:
    try:
        if (upload.size or 0) > MOST_MEGABYTES * MEGABYTE:
            raise InputError(f"A judge’s file can be up to {MOST_MEGABYTES} MB.")
        file = input_file(upload)
        return (take_answer_file if is_answer_file(file) else take_sheet)(campaign, file)
    except InputError as error:
        return ReturnedFile(upload.name or "", problems=[Problem(error.message, error.row)])
