"""Refuse damaged, oversized or swapped text, whichever format it came in."""

from collections.abc import Sequence

from corpora.formats import damage, limits
from corpora.text.languages import is_burmese, language_name
from importing.reading.corpus import Corpus, ReadSegment, SwappedLanguages
from importing.reading.scripts import sample_of, scripts_differ, share_in_language


def check_texts(corpus: Corpus) -> None:
    systems = corpus.system_names()
    if len(systems) > limits.MAX_SYSTEMS:
        raise corpus.entries[0].error(
            f"There are {len(systems):,} systems, more than the limit of {limits.MAX_SYSTEMS}."
        )
    entries, labels = corpus.entries, corpus.reference_labels()
    for name in (*labels, *systems):
        if len(name) > limits.MAX_NAME_CHARACTERS or damage.looks_lost(name):
            first = next(e for e in entries if name in e.references or name in e.translations)
            raise first.error(_name_fault(name), name)
    for entry in entries:
        _check_ids_and_tags(entry)
    _check_column(corpus, "", [entry.source for entry in entries])
    for label in labels:
        _check_column(corpus, label, [entry.references.get(label, "") for entry in entries])
    for name in systems:
        texts = [entry.translations.get(name, "") for entry in entries]
        _check_column(corpus, name, texts, is_output=True)


def _name_fault(name: str) -> str:
    if len(name) <= limits.MAX_NAME_CHARACTERS:
        return damage.LOST_BURMESE
    return (
        f'The name "{name[:30]}…" is longer than the limit of '
        f"{limits.MAX_NAME_CHARACTERS} characters."
    )


def _check_ids_and_tags(entry: ReadSegment) -> None:
    if max(len(entry.key), len(entry.document)) > limits.MAX_ID_CHARACTERS:
        raise entry.error(
            f"An id is longer than the limit of {limits.MAX_ID_CHARACTERS} characters."
        )
    for name, value in entry.tags.items():
        if len(name) > limits.MAX_NAME_CHARACTERS:
            raise entry.error(_name_fault(name))
        if len(value) > limits.MAX_CHARACTERS:
            raise entry.error(_too_long(f'The tag "{name}"', value))
    for text in (entry.key, entry.document):
        if "??" in text and damage.looks_lost(text):
            raise entry.error(damage.LOST_BURMESE)


def _too_long(what: str, text: str) -> str:
    return f"{what} has {len(text):,} characters, more than the limit of {limits.MAX_CHARACTERS:,}."


def _check_column(
    corpus: Corpus, about: str, texts: Sequence[str], *, is_output: bool = False
) -> None:
    """There is a text for each entry, which is empty where it has none."""
    burmese = is_burmese(corpus.target_language if about else corpus.source_language)
    lost, misread = [], []
    for entry, text in zip(corpus.entries, texts, strict=True):
        if len(text) > limits.MAX_CHARACTERS:
            what = f'The text of "{about}"' if about else "The source"
            raise corpus.error(entry, about, _too_long(what, text))
        if text.startswith("#") and text in damage.SPREADSHEET_ERRORS:
            raise corpus.error(
                entry,
                about,
                f"A cell holds the spreadsheet error {text} in place of its text. Format the "
                "column as text, then enter it again.",
            )
        if burmese and ("??" in text or "\ufffd" in text) and damage.looks_lost(text):
            lost.append((entry, text))
        if burmese and damage.looks_misread(text):
            misread.append((entry, text))
    if burmese and not any(map(damage.MYANMAR.search, texts)):
        cells = zip(corpus.entries, texts, strict=True)
        lost = lost or [(entry, text) for entry, text in cells if "???" in text]
    for found, message in ((lost, damage.LOST_BURMESE), (misread, damage.MISREAD_BURMESE)):
        if 2 * len(found) <= len(texts) - texts.count(""):
            # A stray bad output is that system's fault, and a post can be just "????".
            found = [] if is_output else [cell for cell in found if not _is_only_asking(*cell)]
        if found:
            raise corpus.error(found[0][0], about, message)


def _is_only_asking(entry: ReadSegment, text: str) -> bool:
    counterparts = [entry.source, *entry.references.values()]
    return set(text) <= set("?!") and all("??" in other for other in counterparts)


def check_languages(corpus: Corpus) -> None:
    """Notice swapped languages, wherever their scripts tell them apart."""
    source, target = corpus.source_language, corpus.target_language
    if not scripts_differ(source, target):
        return
    entries = corpus.entries
    sources = sample_of(entry.source for entry in entries)
    targets = sample_of(text for entry in entries for text in entry.references.values())
    targets = targets or sample_of(text for e in entries for text in e.translations.values())
    first = entries[0]
    sources_fit_target = _is_mostly(sources, target) and share_in_language(sources, source) < 0.2
    if sources_fit_target and (not targets or _is_mostly(targets, source)):
        raise SwappedLanguages(
            f"The languages look swapped: the dataset is {language_name(source)} to "
            f"{language_name(target)}, but the source text seems to be {language_name(target)}.",
            file=first.file,
            row=first.row,
        )
    if sources_fit_target:
        corpus.notes.append(f"The source text does not look like {language_name(source)}.")
    elif _is_mostly(targets, source):
        corpus.notes.append(f"The translations do not look like {language_name(target)}.")


def _is_mostly(texts: Sequence[str], language: str) -> bool:
    return share_in_language(texts, language) > 0.5
