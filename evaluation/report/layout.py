"""What the methods section says about the judges' screens."""

from collections import Counter
from collections.abc import Iterator

from annotation.campaigns.progress import CONTENTS
from annotation.models import Campaign
from annotation.prefilling.outcomes import ADDED, CHANGED, KEPT, REMOVED, outcomes
from evaluation.exports.rated import rated
from evaluation.tables.labels import prefiller_of


def layout_sentences(campaign: Campaign) -> Iterator[str]:
    if campaign.systems_per_screen == 1:
        yield "Each screen showed one translation with its source."
    else:
        balanced = campaign.items.filter(layout__has_key="columns").exists()
        yield (
            f"Each screen showed the source once, with up to {campaign.systems_per_screen} "
            "different translations, in columns on a wide screen and one under another on a phone. "
            f"Their positions were {'balanced over systems' if balanced else 'shuffled'}."
        )
    if campaign.marks_differences:
        yield "Words or syllables that at least half of the other translations lacked were shaded."
    if campaign.passage_per_page:
        columns = ", with each column from one system" * campaign.keeps_columns
        yield f"On a wide screen a passage was rated as one page{columns}."


def prefilling_sentences(campaign: Campaign) -> Iterator[str]:
    if not campaign.prefills:
        return
    contents = CONTENTS.get(campaign)
    yield (
        f"{contents.prefilled:,} of the {contents.items:,} screens opened with any errors found "
        f"by {prefiller_of(campaign)} already marked."
    )
    # Systems that share a slot have one answer between them.
    answers = {
        (r.segment.key, r.screen, r.slot, r.judge): outcomes(r.prefilled, r.given.marks)
        for r in rated(campaign)
        if r.prefilled is not None
    }
    counts = Counter(outcome.name for own in answers.values() for outcome in own)
    yield (
        f"Judges kept {counts[KEPT]:,} of those errors, changed {counts[CHANGED]:,} and removed "
        f"{counts[REMOVED]:,}, and added {counts[ADDED]:,} of their own."
    )
