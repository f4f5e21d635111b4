from collections.abc import Mapping

from corpora.models import Dataset
from evaluation.word_candidates.gathering import CANDIDATES, MOST_WORDS, embedding_model
from evaluation.word_candidates.suggesting import Word
from ground.tables import Column, Row, Table


def candidates(dataset: Dataset, options: Mapping[str, str]) -> Table:
    columns = [
        Column("word", "Word", language=dataset.source_language),
        Column("method", "Method"),
        Column("rank", "Rank"),
        Column("candidate", "Candidate", language=dataset.target_language),
        Column("in_reference", "In the reference"),
        Column("selected", "Selected"),
        Column("known_word", "Translation of", language=dataset.source_language),
    ]
    words = CANDIDATES.get(dataset).words
    rows: list[Row] = [
        {
            "word": word.text,
            "method": candidate.method,
            "rank": candidate.rank,
            "candidate": candidate.text,
            "in_reference": candidate.in_reference,
            "selected": candidate == word.selected,
            "known_word": candidate.known_word,
        }
        for word in words
        for candidate in word.candidates
    ]
    title = "Candidates for unknown words"
    return Table("word-candidates", title, columns, rows, candidate_notes(dataset, words))


def candidate_notes(dataset: Dataset, words: list[Word]) -> list[str]:
    notes = [
        "Candidates are guesses, for someone who knows both languages to check. None comes from "
        "the reference of a sentence in which the word was left.",
        f"Only the {MOST_WORDS:,} most frequent words are listed." * (len(words) == MOST_WORDS),
        "Start Meaning similarity under Metrics to add candidates from embeddings."
        * (not embedding_model(dataset)),
    ]
    return list(filter(None, notes))


def candidate_accuracy(dataset: Dataset, options: Mapping[str, str]) -> Table:
    columns = [
        Column("method", "Method"),
        Column("words", "Words"),
        Column("offered", "Has a candidate", 3),
        Column("coverage", "One is right", 3),
        Column("accuracy", "The first is right", 3),
        Column("chance", "Right by chance", 3),
    ]
    note = (
        "The shares are of the words that a reference translates. A candidate is right if that "
        "reference has it, and right by chance if another word’s reference has it. The oracle "
        "takes any right candidate."
    )
    rows = CANDIDATES.get(dataset).accuracy
    return Table("word-candidate-accuracy", "How often they are right", columns, rows, [note])


DATASET_TABLES = {"word-candidates": candidates, "word-candidate-accuracy": candidate_accuracy}
