"""Decide which tabs and files are datasets of their own, and which belong together."""

from collections.abc import Sequence, Set

from importing.reading.directions import agree, direction_in
from importing.reading.merging import merged
from importing.reading.options import TAB_MEANINGS, ReadOptions
from importing.reading.records import Choice, Part, Piece, Question, ReadStudy
from importing.reading.sheets import words
from importing.reading.sheets.unfamiliar_names import as_pairs
from importing.reading.spelling import same_text
from importing.reading.tab_names import DATASET_WORDS, NamedPiece, apply_name, label_of, name_parts

_MOST_COMPARED = 200


def join(pieces: Sequence[Piece], options: ReadOptions, study: ReadStudy) -> list[Part]:
    has_files = len({piece.file for piece in pieces}) > 1
    named = [NamedPiece(piece, label_of(piece, pieces, has_files), options) for piece in pieces]
    groups: list[list[NamedPiece]] = []
    doubts: set[NamedPiece] = set()
    with_text = [one for one in named if len(named) > 1 and one.sources]
    for one in with_text + [one for one in named if one not in with_text]:
        fitting = [group for group in groups if _may_join(one, group[0])]
        verdicts = [(_is_same_dataset(one, group[0], fitting), group) for group in fitting]
        sure = [group for verdict, group in verdicts if verdict]
        unsure = [group for verdict, group in verdicts if verdict is None]
        if not sure and unsure:
            doubts.add(unsure[0][0])
        if sure or unsure:
            (sure + unsure)[0].append(one)
        else:
            groups.append([one])
    settled = []
    for group in groups:
        _split_system_from_judge(group, options)
        meaning = _meaning(group, options, study, is_doubtful=group[0] in doubts)
        settled += [[one] for one in group] if meaning == "dataset" else [group]
        for one in group:
            apply_name(one, group, meaning, options)
    settled.sort(key=lambda group: min(map(named.index, group)))
    parts = [merged([one.piece.part for one in group], options, study) for group in settled]
    name_parts(parts, settled, options)
    return parts


def _may_join(one: NamedPiece, other: NamedPiece) -> bool:
    is_same_table = (one.piece.file, one.piece.tab) == (other.piece.file, other.piece.tab)
    is_same_split = one.piece.split.casefold() == other.piece.split.casefold()
    is_same_way = agree(one.piece.part.direction, other.piece.part.direction)
    return (
        is_same_split and is_same_way and not is_same_table and one.options.tabs_name != "dataset"
    )


def _is_same_dataset(
    one: NamedPiece, other: NamedPiece, groups: Sequence[list[NamedPiece]]
) -> bool | None:
    """None means that only ids agree, and those start at 1 in any dataset."""
    options, is_other_file = one.options, one.piece.file != other.piece.file
    is_given_together = (
        options.expects != "study"
        and is_other_file
        and (one.piece.tab == other.piece.tab or len(groups) == 1)
    )
    if one.piece.split or is_given_together or options.tabs_name == "nothing":
        return True
    (said, rest), (other_said, other_rest) = one.reading, other.reading
    if one.sources and other.sources:
        is_keyed = not one.piece.part.unkeyed
        clashes = is_keyed and any(other.sources.get(k, s) != s for k, s in one.sources.items())
        is_share_of_work = "judge" in said and "judge" in other_said and rest == other_rest
        overlaps = _overlap(one.by_text.keys(), other.by_text.keys())
        return overlaps or (is_share_of_work and not clashes)
    if rest == other_rest and (said or other.sources):
        return True
    is_in_order = one.keys == {""}
    if not is_in_order and not _overlap(one.keys, other.keys):
        return False
    shares_a_word = set(words.words_in(one.label)) & set(words.words_in(other.label))
    if other.sources:
        is_only_text = sum(bool(group[0].sources) for group in groups) == 1
        return (
            is_only_text
            or bool(shares_a_word & DATASET_WORDS)
            or bool(other_rest and other_rest in rest)
        )
    datasets = [DATASET_WORDS.intersection(words.words_in(it.label)) for it in (one, other)]
    if datasets[0] != datasets[1]:
        return False
    is_sibling = any(field in it.unnamed for it in (one, other) for field in (*said, *other_said))
    is_sibling &= not (rest and said) and not (other_rest and other_said)
    return True if options.tabs_name or is_sibling else None


def _overlap(one: Set[str], other: Set[str]) -> bool:
    return 2 * len(one & other) > min(len(one), len(other))


def _split_system_from_judge(group: Sequence[NamedPiece], options: ReadOptions) -> None:
    """In `Google Aye` and `Google Min`, the half that goes with the texts is the system."""
    if not all({"system", "judge"} <= one.unnamed.keys() for one in group):
        return
    pairs = as_pairs([direction_in(one.label, options.pair or ())[1] for one in group])
    if not pairs or any(one.reading[0].keys() - {"system"} for one in group):
        return
    for side in (0, 1):
        firsts = {pair[side]: one for pair, one in zip(pairs, group, strict=True)}
        is_system = _texts_differ(*list(firsts.values())[:2]) and not any(
            _texts_differ(one, firsts[pair[side]]) for pair, one in zip(pairs, group, strict=True)
        )
        for pair, one in zip(pairs, group, strict=True) if is_system else ():
            one.reading = {"system": pair[side], "judge": pair[1 - side]}, ""


def _meaning(
    group: list[NamedPiece], options: ReadOptions, study: ReadStudy, *, is_doubtful: bool
) -> str:
    """What the names that differ within a group stand for: a key of TAB_MEANINGS."""
    rivals = [
        one for one in group if any(_collide(one, other) for other in group if other is not one)
    ]
    if len(group) == 1 or options.tabs_name or not (rivals or is_doubtful):
        return options.tabs_name or "nothing"
    unsaid = [
        field
        for field in ("system", "judge", "criterion")
        if rivals and all(field in one.unnamed and field not in one.reading[0] for one in rivals)
    ]
    is_given_together = options.expects != "study" and len({one.piece.file for one in group}) > 1
    if options.expects == "texts":
        return "nothing" if is_given_together else "dataset"
    if any(_texts_differ(rivals[0], other) for other in rivals[1:]):
        meanings = ["system"] if "system" in unsaid else []
    else:
        has_translations = rivals and all(one.piece.part.corpus.system_names() for one in rivals)
        meanings = [field for field in unsaid if field != "system" or not has_translations]
        meanings = meanings[:-1] if "criterion" in meanings[1:] else meanings
    if not rivals:
        meanings = ["nothing"]
    if is_doubtful or not (meanings or is_given_together):
        meanings = ["dataset", *meanings]
    if len(meanings) > 1:
        names = ", ".join(f"“{one.label}”" for one in group[:4])
        choices = [Choice(TAB_MEANINGS[meaning], "tabs_name", meaning) for meaning in meanings]
        study.questions.append(Question(f"What do {names} stand for?", choices))
    return meanings[0] if meanings else "nothing"


def _collide(one: NamedPiece, other: NamedPiece) -> bool:
    """Say whether both cover the same system and, if rated, the same judge and criterion."""

    def names(it: NamedPiece, field: str) -> set[str]:
        said = it.reading[0].get(field)
        return {said or ""} if field in it.unnamed else it.names[field]

    if not (one.piece.part.ratings and other.piece.part.ratings):
        return _texts_differ(one, other) and one.reading[0] == other.reading[0]
    return all(names(one, field) & names(other, field) for field in one.names)


def _texts_differ(one: NamedPiece, other: NamedPiece) -> bool:
    """Whether most segments have another text under the same system's or reference's name."""
    verdicts = [
        not any(same_text(text, other_text) for other_text in known)
        for entry in one.piece.part.corpus.entries[:_MOST_COMPARED]
        # A sentence may come twice, with a different translation each time.
        if (twins := other.by_text.get(entry.source or entry.key, [])[:_MOST_COMPARED])
        for texts, theirs in (
            (entry.translations, [twin.translations for twin in twins]),
            (entry.references, [twin.references for twin in twins]),
        )
        for name, text in texts.items()
        if (known := [own[name] for own in theirs if name in own])
    ]
    return 5 * sum(verdicts) > len(verdicts)
