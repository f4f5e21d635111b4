"""A number that changed, went missing or came from nowhere."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from corpora.checks.pairs import CleanedText, Flag, Pair, quoted
from corpora.text.numbers import read_numbers, reads_words
from corpora.text.numbers.mentions import Certainty, Mention
from ground.phrases import listed

_OFTEN_SPELT_OUT = 100
_MOST_LISTED = 4
_LONGEST_EXPLAINED = 100


def check_numbers(pair: Pair) -> Iterator[Flag]:
    source = read_numbers(pair.source.prose, pair.source.language)
    target = read_numbers(pair.target.prose, pair.target.language)
    reads_both = reads_words(pair.source.language) and reads_words(pair.target.language)
    lost = _without_partner(source, target, reads_both)
    added = _without_partner(target, source, reads_both)

    missing, extra = [], []
    for old, new in zip_longest(lost, added):
        old = old or _one_too_many(source, target, new)
        new = new or _one_too_many(target, source, old)
        if old and new:
            if _is_a_change(old, new, reads_both):
                was, now = _shown(old, pair.source), _shown(new, pair.target)
                yield Flag(f"The source has {was}, but this has {now}.", new.start, new.end)
        elif old and _needs_partner(old, reads_both):
            missing.append(old)
        elif new and _needs_partner(new, reads_both):
            extra.append(new)
    if missing:
        yield Flag(f"The source’s {_listed(missing, pair.source)} missing.")
    if extra:
        detail = f"{_listed(extra, pair.target)} not in the source."
        yield Flag(detail, extra[0].start, extra[0].end)


def _without_partner(
    mentions: Sequence[Mention], others: Sequence[Mention], reads_both: bool
) -> list[Mention]:
    """Return the mentions whose value the other text lacks, the surest first."""
    unmatched = [mention for mention in mentions if mention.certainty]
    if not unmatched:
        return []
    offered = {value for other in others for value in other.values}
    if not (unmatched := [each for each in unmatched if offered.isdisjoint(each.values)]):
        return []
    offered.update(value for other in others for part in other.parts for value in part)
    if not reads_both:
        # The other language's word for "million" cannot be read, so 5 may answer 5,000,000.
        large = {_figures(value) for value in offered if value >= 10**4}
        figures = set(map(_figures, offered))
        offered.update(
            value
            for mention in mentions
            for value in mention.values
            if _figures(value) in (figures if value >= 10**4 else large)
        )
    unmatched = [
        mention
        for mention in unmatched
        if offered.isdisjoint(mention.values)
        and not (mention.parts and all(offered.intersection(part) for part in mention.parts))
    ]
    return sorted(unmatched, key=lambda mention: (-mention.certainty, not mention.in_digits))


def _one_too_many(
    mentions: Sequence[Mention], others: Sequence[Mention], unmatched: Mention | None
) -> Mention | None:
    """Find the number that an unmatched one replaced, though its value occurs elsewhere."""
    if not (unmatched and unmatched.in_digits):
        return None
    is_weak = unmatched.certainty == Certainty.LIKELY
    left = Counter(value for other in others if other.certainty for value in other.values)
    for mention in mentions:
        if mention.in_digits and mention.values and (mention.values[0] in left or is_weak):
            left[mention.values[0]] -= 1
            if left[mention.values[0]] < 0 and mention.certainty == unmatched.certainty:
                return mention
    return None


def _figures(value: Decimal) -> tuple[int, ...]:
    return value.normalize().as_tuple().digits


def _is_a_change(old: Mention, new: Mention, reads_both: bool) -> bool:
    if reads_both or (old.in_digits and new.in_digits):
        return True
    return _needs_partner(old, reads_both) or _needs_partner(new, reads_both)


def _needs_partner(mention: Mention, reads_both: bool) -> bool:
    if mention.certainty < Certainty.CERTAIN:
        return False
    if reads_both:
        return True
    # A small or round number may be there in words that cannot be read.
    return mention.in_digits and all(
        value > _OFTEN_SPELT_OUT and len(_figures(value)) > 1 for value in mention.values
    )


def _shown(mention: Mention, side: CleanedText) -> str:
    written = side.text[mention.start : mention.end]
    if written.isascii() or not mention.values or len(written) > _LONGEST_EXPLAINED:
        return quoted(written)
    value = mention.values[0].normalize()
    return f"{quoted(written)} ({value:,f})" if value >= 10**4 else f"{quoted(written)} ({value:f})"


def _listed(mentions: Sequence[Mention], side: CleanedText) -> str:
    """List the numbers, followed by "is" or "are"."""
    shown = [_shown(mention, side) for mention in mentions[:_MOST_LISTED]]
    if len(mentions) > _MOST_LISTED:
        shown.append(f"{len(mentions) - _MOST_LISTED} more")
    return f"{listed(shown)} {'are' if shown[1:] else 'is'}"
