"""Where a file contradicts what is stored. Only a researcher's word replaces anything."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ground.errors import InputError
from ground.phrases import counted, listed


class FileDifference(NamedTuple):
    kind: str
    """A noun such as "source" or "rating", by which differences are counted."""
    segment: str
    about: str
    """The system, reference, tag or criterion, in words."""
    before: str
    after: str
    file: str
    row: int
    cause: str
    """The sentence that a refusal begins with."""


def refusal(differences: Sequence[FileDifference], withdrawn: int, by_likeness: bool) -> InputError:
    first, kinds = differences[0], Counter(difference.kind for difference in differences)
    sentences = [
        first.cause,
        f"In all there {'is' if len(differences) == 1 else 'are'} "
        f"{counted(len(differences), 'difference')} from what is stored: "
        f"{listed(counted(count, kind) for kind, count in kinds.items())}.",
        "To store the file’s version, add --replace.",
    ]
    if withdrawn:
        sentences.append(f"{counted(withdrawn, 'rating')} of the old text would stop counting.")
    if by_likeness:
        sentences.append("If rows that resemble stored segments are new, add --add-similar.")
    return InputError(" ".join(sentences), file=first.file, row=first.row)
