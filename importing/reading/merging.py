"""Make one part of several that are about the same segments."""

from collections.abc import Sequence

from importing.reading import rating_checks
from importing.reading.corpus import ReadSegment
from importing.reading.directions import filled_in
from importing.reading.options import ReadOptions
from importing.reading.rating_records import RatingsFile
from importing.reading.records import Part, ReadStudy
from importing.reading.spelling import same_text


def rename(part: Part, field: str, old: str, new: str) -> None:
    """Give a system, judge or criterion the name that its tab has."""
    if field == "system":
        part.rename_systems({old: new, "": new})
    if field == "system" or not (ratings := part.ratings):
        return
    for rating in ratings.ratings:
        if getattr(rating, field) == old:
            setattr(rating, field, new)
    if field == "criterion":
        ratings.criteria = {new if key == old else key: it for key, it in ratings.criteria.items()}
    elif old in ratings.judge_attributes:
        ratings.judge_attributes[new] = ratings.judge_attributes.pop(old)


def merged(parts: Sequence[Part], options: ReadOptions, study: ReadStudy) -> Part:
    whole, *others = parts
    corpus = whole.corpus
    for part in others:
        corpus.source_language, corpus.target_language = filled_in(whole.direction, part.direction)
        _take_texts(whole, part)
        whole.scores += part.scores
        if part.ratings and whole.ratings:
            _take_ratings(whole.ratings, part.ratings, options)
        whole.ratings = whole.ratings or part.ratings
    if others and (ratings := whole.ratings):
        ratings.find_segments(whole.by_key())
        count = len(ratings.ratings)
        rating_checks.settle_repeats(ratings, options.repeats)
        if repeats := count - len(ratings.ratings):
            study.notes.append(f"Ratings that another sheet or file has too: {repeats:,}.")
        rating_checks.check(ratings)
    return whole


def _take_texts(whole: Part, part: Part) -> None:
    """Segments without ids get the keys that they have in the whole."""
    corpus, other = whole.corpus, part.corpus
    if whole.ratings and part.ratings:
        _share_spacing(corpus.entries, other.entries)
    holders = dict(zip(map(id, other.entries), corpus.add(other.entries), strict=True))
    known = {id(entry): key for key, entry in whole.unkeyed.items()}
    keys = {}
    for key, entry in part.unkeyed.items():
        holder = holders[id(entry)]
        if not holder.key and id(holder) not in known:
            known[id(holder)] = f"new {len(whole.unkeyed) + 1}"
            whole.unkeyed[known[id(holder)]] = holder
        keys[key] = holder.key or known[id(holder)]
    part.redirect_answers(keys)
    corpus.varieties |= other.varieties
    corpus.files_of |= other.files_of
    corpus.notes += other.notes
    corpus.origin = corpus.origin or other.origin
    corpus.is_widely_trained_on |= other.is_widely_trained_on


def _share_spacing(known: Sequence[ReadSegment], entries: Sequence[ReadSegment]) -> None:
    """Judges' tabs may space one text differently, as their rows in one table may."""
    by_key = {entry.key: entry for entry in known if entry.key}
    for entry in entries:
        if first := by_key.get(entry.key):
            entry.source = first.source if same_text(first.source, entry.source) else entry.source
            for texts, earlier in (
                (entry.references, first.references),
                (entry.translations, first.translations),
            ):
                texts |= {n: t for n, t in earlier.items() if n in texts and same_text(t, texts[n])}


def _take_ratings(whole: RatingsFile, other: RatingsFile, options: ReadOptions) -> None:
    earlier = {(*r.shown, r.judge, r.criterion): r for r in whole.ratings}
    for rating in other.ratings if options.repeats == "refuse" else ():
        first = earlier.get((*rating.shown, rating.judge, rating.criterion), rating)
        if first.answer != rating.answer:
            raise other.error(
                f"{first.judge} gave another {first.criterion} to segment {first.segment} of "
                f"{first.system} in row {first.row} of an earlier sheet or file. Correct one of "
                "them, or choose what to do with repeats: last, mean or repeat.",
                rating.row,
            )
    for key, criterion in other.criteria.items():
        known = whole.criteria.setdefault(key, criterion)
        if known.labels != criterion.labels:
            _share_labels(key, whole, other)
        if known.scale and criterion.scale and known.scale[1] != criterion.scale[1]:
            raise other.error(f"The {key} has another scale than in an earlier sheet or file.")
        known.scale = min(filter(None, (known.scale, criterion.scale)), default=None)
    whole.ratings += other.ratings
    whole.rows_read += other.rows_read
    whole.segments = other.segments | whole.segments
    whole.judge_attributes |= other.judge_attributes
    whole.notes += other.notes
    whole.is_simulated |= other.is_simulated
    whole.prefill_from = whole.prefill_from or other.prefill_from
    whole.is_model_written |= other.is_model_written
    for reason, rows in other.left_out.items():
        whole.left_out[reason] += rows


def _share_labels(key: str, whole: RatingsFile, other: RatingsFile) -> None:
    """A category that was given as a word has the same number in every sheet."""
    labels, own = whole.criteria[key].labels, other.criteria[key].labels
    if not labels or not own:
        raise other.error(f"The {key} is given in words in one sheet, and in numbers in another.")
    labels += [label for label in own if label not in labels]
    for rating in other.ratings:
        if rating.criterion == key and rating.value is not None:
            rating.value = labels.index(own[int(rating.value) - 1]) + 1
