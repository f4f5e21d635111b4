"""What the names of tabs and files say: whose rows these are, and what a part is called."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from importing.reading.corpus import ReadSegment
from importing.reading.directions import direction_in
from importing.reading.merging import rename
from importing.reading.options import ReadOptions
from importing.reading.rating_records import ONLY_CRITERION, ONLY_JUDGE, ONLY_SYSTEM
from importing.reading.records import Part, Piece
from importing.reading.sheets import words
from importing.reading.sheets.label import Label
from importing.reading.spelling import plain_name

_DEFAULT_TAB = re.compile(r"(?:sheet|table|data|form responses)\s*\d*", re.IGNORECASE)
_PLAIN_WORDS = (
    words.SCORES | words.OUTPUTS | {"texts", "sentences", "segments", "sources", "results"}
)
DATASET_WORDS = words.vocabulary(
    "alt,flores,ntrex,tatoeba,tico,wmt,ted,wiki,wikipedia,news,social,medical,health,legal,chat,"
    "speech,literary,spoken,dev,devtest,test,train,set,dataset,corpus,domain,"
    "posts,comments,subtitles,pilot"
)


@dataclass(eq=False)
class NamedPiece:
    """A piece, with what its name and its rows say about it."""

    piece: Piece
    label: str
    options: ReadOptions

    @cached_property
    def names(self) -> dict[str, set[str]]:
        part = self.piece.part
        ratings = part.ratings.ratings if part.ratings else []
        return {
            "system": {*part.corpus.system_names(), *(rating.system for rating in ratings)},
            "judge": {rating.judge for rating in ratings},
            "criterion": {rating.criterion for rating in ratings if rating.choices is None},
        }

    @cached_property
    def unnamed(self) -> dict[str, str]:
        """The names that only stand in, because the table does not say whose its rows are."""
        lone = {field: min(names) for field, names in self.names.items() if len(names) == 1}
        stand_ins = {"system": ONLY_SYSTEM, "judge": ONLY_JUDGE, "criterion": ONLY_CRITERION}
        if words.role_named(lone.get("system", "")) in ("translation", "target"):
            stand_ins["system"] = lone["system"]
        return {field: name for field, name in lone.items() if name == stand_ins[field]}

    @cached_property
    def reading(self) -> tuple[dict[str, str], str]:
        """The judge, system and criterion that the name plainly gives, and the rest of it."""
        label, said = Label(direction_in(self.label, self.options.pair or ())[1]), {}
        for field, names in self.names.items():
            is_named = len(names) == 1 and field not in self.unnamed
            if is_named and (name := label.take_name(min(names))):
                said[field] = name
        for field, take in (("judge", label.take_judge), ("criterion", label.take_criterion)):
            if field in self.unnamed and (name := take()):
                said[field] = name
        label.drop(_PLAIN_WORDS)
        rest = "" if _DEFAULT_TAB.fullmatch(label.rest) else label.rest
        is_system = words.is_system_name(rest) and not words.mentions(rest, DATASET_WORDS)
        if "system" in self.unnamed and is_system:
            said["system"], rest = rest, ""
        return said, plain_name(rest)

    @cached_property
    def sources(self) -> dict[str, str]:
        """Map each segment's key to its source."""
        return {key: e.source for key, e in self.piece.part.by_key().items() if e.source}

    @cached_property
    def by_text(self) -> dict[str, list[ReadSegment]]:
        found = defaultdict(list)
        for entry in self.piece.part.corpus.entries:
            found[entry.source or entry.key].append(entry)
        return found

    @cached_property
    def keys(self) -> set[str]:
        part = self.piece.part
        scored = {row.segment or "" for metric in part.scores for row in metric.rows}
        return {*part.by_key(), *(part.ratings.segments if part.ratings else ()), *scored}


def label_of(piece: Piece, pieces: Sequence[Piece], has_files: bool) -> str:
    has_tabs = any(other.file == piece.file and other.tab != piece.tab for other in pieces)
    tab = piece.tab if has_tabs or not _DEFAULT_TAB.fullmatch(piece.tab) else ""
    return f"{PurePath(piece.file).stem if has_files else ''} {tab}".strip()


def apply_name(
    one: NamedPiece, group: list[NamedPiece], meaning: str, options: ReadOptions
) -> None:
    if not one.label or (len(group) == 1 and options.expects != "study" and not options.tabs_name):
        return
    said = dict(one.reading[0])
    # Beside a tab called Google, one called Ours is a system too.
    of_peers = [field for other in group for field in other.reading[0] if field in one.unnamed]
    if meaning not in one.unnamed and not said and of_peers:
        meaning = of_peers[0]
    if meaning in one.unnamed:
        label = Label(direction_in(one.label, options.pair or ())[1])
        peers = [other for other in group if meaning in other.unnamed]
        label.drop(frozenset(_shared_words(peers)) if len(peers) > 1 else frozenset())
        for name in said.values():
            label.take_name(name)
        said[meaning] = said.get(meaning) or label.rest or one.label
    for field, stand_in in one.unnamed.items():
        if name := said.get(field, ""):
            name = words.criterion_key(name) if field == "criterion" else name
            rename(one.piece.part, field, stand_in, name)


def _shared_words(group: Sequence[NamedPiece]) -> set[str]:
    return set.intersection(*(set(words.words_in(one.label)) for one in group))


def name_parts(
    parts: Sequence[Part], groups: Sequence[list[NamedPiece]], options: ReadOptions
) -> None:
    """A part is called after its dataset or tab, and after its direction if that is not enough."""
    has_labels = len({_common_label(group) for group in groups}) > 1
    alike = defaultdict(list)
    for part, group in zip(parts, groups, strict=True):
        split = group[0].piece.split
        label = _common_label(group) if has_labels or not split else ""
        part.name = " ".join(filter(None, (label, split)))
        alike[part.name].append((part, group))
    for twins in alike.values():
        has_directions = len({part.direction for part, _ in twins}) == len(twins)
        for part, group in twins if len(twins) > 1 else ():
            pair = "-".join(code or "und" for code in part.direction)
            part.name = f"{part.name} {pair}".strip() if has_directions else group[0].label
    if len(parts) == 1 and options.expects != "study":
        parts[0].name = ""


def _common_label(group: Sequence[NamedPiece]) -> str:
    if len(group) == 1:
        return group[0].label
    label = Label(group[0].label)
    for field, name in group[0].reading[0].items():
        if any(one.reading[0].get(field) != name for one in group):
            label.take_name(name)
    label.drop(frozenset(words.words_in(group[0].label)) - _shared_words(group))
    is_empty = all(word in words.JUDGES | _PLAIN_WORDS for word in words.words_in(label.rest))
    return "" if is_empty else label.rest
