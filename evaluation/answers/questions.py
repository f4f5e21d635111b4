"""The questions that a study asks, and the table of their answers."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from annotation.models import Campaign
from evaluation.answers import agreement, best, errors, groups, harm, metric, reliability, roles
from evaluation.answers.answer import Answer
from evaluation.frames.selection import StudySelection
from evaluation.frames.studies import Study, as_study
from evaluation.tables.columns import CRITERION, detail, results_table
from evaluation.tables.of_campaigns import select
from ground.errors import InputError
from ground.tables import Column, Row, Table


class Question(NamedTuple):
    wording: str
    answer: Callable[[StudySelection], Iterator[Answer]]
    """It yields nothing where the study has no data on the question."""


QUESTIONS = {
    "best": Question("Which system is best?", best.best),
    "reliability": Question("How reliable is each one?", reliability.reliability),
    "groups": Question("Does it depend on the kind of text?", groups.groups),
    "errors": Question("Where does each one go wrong?", errors.errors),
    "roles": Question("Which roles does each one lose?", roles.roles),
    "harm": Question("Does harmful speech survive translation?", harm.harm),
    "metric": Question("Which metric can be trusted?", metric.metric),
    "agreement": Question("Do the judges agree?", agreement.agreement),
}
MEANINGS = (
    "“Significantly” means that chance alone would give such a difference less than 1 time in 20. "
    "Systems that cannot be told apart may still differ. A “likely” range is a 95% interval."
)


def answers_table(subject: Campaign | Study, given: Mapping[str, str]) -> Table:
    selection = select(as_study(subject), given)
    asked = selection.options.question
    if asked and asked not in QUESTIONS:
        raise InputError(f"There is no question “{asked}”. Choose from {', '.join(QUESTIONS)}.")
    columns = [
        Column("question", "Question", names={key: q.wording for key, q in QUESTIONS.items()}),
        CRITERION,
        Column("answer", "Answer", language="en"),
        *map(detail, ("evidence", "figure", "options")),
    ]
    rows = [row for key in QUESTIONS if asked in ("", key) for row in _rows(selection, key)]
    return results_table(selection, "answers", "Answers", columns, rows, MEANINGS)


def _rows(selection: StudySelection, question: str) -> list[Row]:
    def write() -> list[Row]:
        return [
            {
                "question": question,
                "criterion": found.criterion,
                "answer": found.sentence,
                "evidence": found.evidence,
                "figure": found.figure,
                "options": urlencode(
                    ({"criterion": found.criterion} if found.criterion else {})
                    | dict(found.options)
                ),
            }
            for found in QUESTIONS[question].answer(selection)
        ]

    return selection.frame.remember(("answers", question, selection.options), write)
