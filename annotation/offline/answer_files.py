"""Read the file that `static/workspace/answer_file.js` saves.

Its first line is a heading with an HMAC-SHA256 of the second, whose key is the judge's token. The
second is JSON: the campaign, the pseudonym, and the fields of a sync request.
"""

import hmac
import json
from collections import Counter
from typing import Any

from annotation.models import Campaign, Judge
from annotation.offline.outcome import Problem, ReturnedFile
from annotation.workspace.messages import MAX_JUDGEMENTS
from annotation.workspace.syncing import sync
from corpora.formats.files import InputFile, decode
from corpora.formats.workbook import is_workbook
from ground.batching import batched
from ground.errors import InputError

HEADING = "Daing answers "
DAMAGED = "The file is damaged or incomplete. Ask the judge to send it again."


def is_answer_file(file: InputFile) -> bool:
    # Without its zero bytes, the heading reads the same in UTF-16.
    return not is_workbook(file) and HEADING.encode() in file.data[:50].replace(b"\0", b"")


def take_answer_file(campaign: Campaign, file: InputFile) -> ReturnedFile:
    judge, content = _verified(campaign, file)
    consent = {name: content.get(name) for name in ("consent", "consent_stamp", "draws_unicode")}
    receipts = []
    for batch in batched(content["judgements"], MAX_JUDGEMENTS):
        request = {"judgements": list(batch), **consent}
        receipts += sync(str(judge.token), request, is_by_file=True)["receipts"]
    statuses = Counter(receipt["status"] for receipt in receipts)
    refusals = Counter(receipt["detail"] for receipt in receipts if "detail" in receipt)
    problems = [Problem(f"{count:,} refused: {detail}") for detail, count in refusals.items()]
    return ReturnedFile(
        file.name, judge.pseudonym, statuses["saved"], statuses["duplicate"], problems
    )


def _verified(campaign: Campaign, file: InputFile) -> tuple[Judge, dict[str, Any]]:
    try:
        heading, body = (line.strip() for line in decode(file).strip().split("\n", 1))
        content = json.loads(body)
    except (InputError, ValueError, RecursionError):
        raise InputError(DAMAGED) from None
    match content:
        case {"campaign": int(number), "judge": str(name), "judgements": list()}:
            judge = next((each for each in campaign.judges.all() if each.pseudonym == name), None)
        case _:
            raise InputError(DAMAGED)
    if judge and judge.token:
        signature = hmac.new(judge.token.encode(), body.encode(), "sha256").hexdigest()
        if hmac.compare_digest(heading.encode(), f"{HEADING}{signature}".encode()):
            return judge, content
    if number != campaign.pk:
        raise InputError(f"The file is for campaign number {number}, and this is {campaign.pk}.")
    if judge is None:
        raise InputError("The file is not from a judge of this campaign.")
    raise InputError(
        f"The file was changed after it was saved, or was not made with {name}’s present link. "
        "Ask them to open that link on the same device, and save the file again."
    )
