"""Each question's answers as a page shows them: with one figure, and a way to the evidence."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotation.kinds.roles import ALL
from evaluation.answers.answer import rows_of
from evaluation.answers.questions import QUESTIONS
from evaluation.frames.metric_accuracy import accuracies_of
from evaluation.frames.selection import StudySelection
from evaluation.results.charts import Chart, Point, intervals, point, stacks
from evaluation.results.page import ResultsPage
from evaluation.tables.agreement import TENTATIVE
from evaluation.tables.columns import MEASURES, label_of

MOST_ERROR_PARAGRAPHS = 3
MOST_ERRORS_DRAWN = 4
HARM_OUTCOMES = ("kept", "softened", "lost")


@dataclass(frozen=True)
class Card:
    question: str
    title: str
    sentences: list[str]
    chart: Chart | None
    url: str
    link: str

    @property
    def first_sentences(self) -> list[str]:
        """Each system's errors take a paragraph, so a card has only the leading systems'."""
        return (
            self.sentences[:MOST_ERROR_PARAGRAPHS] if self.question == "errors" else self.sentences
        )


def _scores(selection: StudySelection) -> Chart | None:
    if not (rows := [row for row in rows_of(selection, "scores") if "measure" in row]):
        return None
    name, prefix = MEASURES[key := rows[0]["measure"]]
    is_told_apart = any(row["rank_low"] > 1 for row in rows)
    points = [
        Point(
            row["system"],
            row[key],
            row[f"{prefix}ci_low"],
            row[f"{prefix}ci_high"],
            is_marked=is_told_apart and row["rank_low"] == 1,
        )
        for row in rows
    ]
    criterion = selection.ordered[0]
    better = "Lower" if criterion.lower_is_better else "Higher"
    caption = f"{label_of(criterion)}: each system’s {name}."
    unbeaten = " No other system beats one with a filled dot." * is_told_apart
    return intervals(f"{caption} {better} is better.{unbeaten}", points)


def _reliability(selection: StudySelection) -> Chart | None:
    if not (rows := rows_of(selection, "reliability")):
        return None
    caption = f"The share of translations {rows[0]['side']} {rows[0]['below']:g}. Fewer is better."
    points = [point(row["system"], row, "share") for row in rows]
    return intervals(caption, points, covering=[0], are_shares=True)


def _groups(selection: StudySelection) -> Chart | None:
    """Draws the two groups between which the most systems differ."""
    pairs: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    for row in rows_of(selection, "contrasts"):
        if row["difference"] is not None:
            pairs[row["split"], row["group_a"], row["group_b"]].append(row)
    if not pairs:
        return None
    pair = max(pairs, key=lambda p: (p[0] != "campaign", sum(r["significant"] for r in pairs[p])))
    points = [point(r["system"], r, "difference", is_marked=r["significant"]) for r in pairs[pair]]
    caption = f"The score on “{pair[1]}” minus that on “{pair[2]}”. A filled dot is significant."
    return intervals(caption, points, line=0)


def _errors(selection: StudySelection) -> Chart | None:
    everything = [row for row in rows_of(selection, "errors") if row["kind"] != "severity"]
    rows = [row for row in everything if row["kind"] != "finding"] or everything
    rows = [row for row in rows if row["kind"] == rows[0]["kind"]]
    counts: Counter[str] = Counter()
    for row in rows:
        counts[row["error"]] += row["count"]
    commonest = [error for error, _ in counts.most_common(MOST_ERRORS_DRAWN)]
    amounts = {row["system"]: dict.fromkeys(commonest, 0.0) for row in rows}
    for row in rows:
        if row["error"] in commonest:
            amounts[row["system"]][row["error"]] += row["per_100"]
    what = "hints of the automatic checks" if rows and rows[0]["kind"] == "finding" else "errors"
    return stacks(f"The commonest {what}, per 100 translations.", amounts)


def _roles(selection: StudySelection) -> Chart | None:
    rows = rows_of(selection, "roles")
    wholes = {row["system"]: row["marked"] for row in rows if row["role"] == ALL}
    lost = [row for row in rows if row["role"] != ALL and row["lost_share"]]
    amounts = {system: {row["role"]: 0.0 for row in lost} for system in wholes}
    for row in lost:
        system = row["system"]
        amounts[system][row["role"]] = 100 * row["lost_share"] * row["marked"] / wholes[system]
    return stacks("What was lost, per 100 events and roles in the sources.", amounts)


def _harm(selection: StudySelection) -> Chart | None:
    rows = rows_of(selection, "harm")
    amounts = {
        row["system"]: {outcome: float(row[outcome] or 0) for outcome in HARM_OUTCOMES}
        for row in rows
        if row["harmful_sources"]
    }
    caution = " It is only an estimate from term lists." * any(r["basis"] != "judges" for r in rows)
    return stacks(f"What became of the harm, in numbers of translations.{caution}", amounts)


def _metrics(selection: StudySelection) -> Chart | None:
    if not selection.ordered or not (found := accuracies_of(selection, selection.ordered[0])):
        return None
    points = [
        Point(found.labels[key], mean.value, estimate.low, estimate.high)
        for key, mean in sorted(found.by_metric.items(), key=lambda entry: -entry[1].value)
        for estimate in [mean.estimate().within(0, 1)]
    ]
    caption = "How often each metric prefers the same translation as the judges. A coin gives 50%."
    return intervals(caption, points, line=0.5, are_shares=True)


def _agreement(selection: StudySelection) -> Chart | None:
    names = {criterion.key: label_of(criterion) for criterion in selection.numeric}
    rows = [r for r in rows_of(selection, "agreement") if r["lead"] and r["value"] is not None]
    points = [point(names[row["criterion"]], row, "value") for row in rows]
    caption = (
        f"Alpha: 0 is chance and 1 is perfect. The dashed line is the usual least, {TENTATIVE}."
    )
    return intervals(caption, points, line=TENTATIVE, covering=[0, 1])


# Each question has a figure, the section that holds its evidence, and the words of the link to it.
EVIDENCE: dict[str, tuple[Callable[[StudySelection], Chart | None], str, str]] = {
    "best": (_scores, "scores", "See the scores"),
    "reliability": (_reliability, "reliability", "See the shares"),
    "groups": (_groups, "slices", "See the differences"),
    "errors": (_errors, "errors", "See the errors and examples"),
    "roles": (_roles, "roles", "See every role"),
    "harm": (_harm, "harm", "See the counts and examples"),
    "metric": (_metrics, "metrics", "See every metric"),
    "agreement": (_agreement, "agreement", "See the agreement"),
}


def card(page: ResultsPage, question: str) -> Card | None:
    """A question that the ratings cannot address has no card."""
    # Errors, roles and harm have criteria of their own, whichever score is chosen.
    selection = page.whole if question in ("errors", "roles", "harm") else page.one
    asked = QUESTIONS[question]
    if not (sentences := [answer.sentence for answer in asked.answer(selection)]):
        return None
    draw, section, link = EVIDENCE[question]
    url = page.url(section) if section in page.sections else ""
    return Card(question, asked.wording, sentences, draw(selection), url, link)
