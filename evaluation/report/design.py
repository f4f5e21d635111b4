"""What the methods section says of a campaign that was built from a budget."""

from collections.abc import Iterator

from django.db.models import Count

from annotation.models import Campaign, Item
from ground.phrases import counted, listed


def design_sentences(campaign: Campaign, segments: int) -> Iterator[str]:
    drawn = (
        "as whole documents"
        if campaign.samples_documents
        else "singly with equal chances, spread over documents and tags"
    )
    yield (
        f"Within a budget of {campaign.budget:,} rated translations, {segments:,} of the dataset's "
        f"{campaign.dataset.segments.count():,} segments were drawn {drawn} (seed {campaign.seed})."
    )
    regular = campaign.items.filter(kind=Item.Kind.REGULAR)
    sizes = dict(regular.values_list("round").annotate(Count("segment", distinct=True)))
    rounds = [
        f"{counted(each.systems.count(), 'system')} on {counted(sizes[each.number], 'segment')}"
        for each in campaign.rounds.order_by("number")
        if each.number in sizes
    ]
    if rounds:
        yield (
            "To find the best system, work went in rounds on new segments. Each later round had "
            "the leader and the nearest systems that it had not beaten, in a field that shrank at "
            f"the pace of successive halving. The rounds had {listed(rounds)}."
        )
    if campaign.settled_at:
        yield "Judges were told to stop when the question was settled, and late answers count."
