"""How often a system's translation is worse than the threshold."""

from collections.abc import Iterator
from typing import Any

from evaluation.answers.answer import UNEVEN, Answer, joined, percent, rows_of
from evaluation.frames.selection import StudySelection
from evaluation.tables.columns import label_of
from ground.phrases import counted

# Above this, "1 in 2" and "1 in 3" lie too far apart to be fair to a share.
MOST_AS_ONE_IN = 0.27


def reliability(selection: StudySelection) -> Iterator[Answer]:
    """Names the two ends. No test compares the shares, so neither is called the more reliable."""
    for criterion in selection.ordered:
        rows = sorted(rows_of(selection, "reliability", criterion.key), key=lambda r: r["share"])
        if not rows:
            continue
        first, *others = rows
        sentence = joined(
            f"On {label_of(criterion)}, {_share(first)}.",
            f"At the other end, {_share(others[-1])}."
            if others and others[-1]["share"] > first["share"]
            else "The other systems have the same share." * bool(others),
            f"{UNEVEN}, so their shares can differ for that reason alone."
            * selection.has_sat_out(criterion),
        )
        yield Answer(criterion.key, sentence, "reliability", "distribution")


def _share(row: Any) -> str:
    system, worse = row["system"], f"{row['side']} {row['below']:g}"
    if row["ci_low"] is None:
        return (
            f"{row['count']:,} of {counted(row['n'], 'translation')} by {system} "
            f"{'is' if row['count'] == 1 else 'are'} {worse}, which is too little to go by"
        )
    if not row["count"]:
        return (
            f"none of the {row['n']:,} translations by {system} is {worse}, though the true share "
            f"could be up to {percent(row['ci_high'])}"
        )
    interval = f"the true share is likely {percent(row['ci_low'])} to {percent(row['ci_high'])}"
    if row["share"] > MOST_AS_ONE_IN:
        return f"{percent(row['share'])} of the translations by {system} are {worse} ({interval})"
    one_in = float(f"{round(1 / row['share']):.2g}")
    return f"about 1 in {one_in:,.0f} of the translations by {system} is {worse} ({interval})"
