"""Which of the sources' events and roles each system loses."""

from collections.abc import Iterator

from annotation.kinds.roles import ALL
from evaluation.answers.answer import Answer, joined, percent, rows_of
from evaluation.frames.selection import StudySelection
from ground.phrases import listed

MOST_ROLES = 3


def roles(selection: StudySelection) -> Iterator[Answer]:
    rows = rows_of(selection, "roles")
    for whole in (row for row in rows if row["role"] == ALL):
        system = whole["system"]
        own = [r for r in rows if r["system"] == system and r is not whole and r["lost_share"]]
        # By number and not by share, or a role that came up once would head the list.
        own.sort(key=lambda row: -round(row["lost_share"] * row["marked"], 1))
        worst = [
            f"“{row['role']}” ({percent(row['lost_share'])} of {row['marked']:,})"
            for row in own[:MOST_ROLES]
        ]
        sentence = joined(
            f"{system} lost {percent(whole['lost_share'])} of the {whole['marked']:,} events and "
            f"roles that judges marked, and added {whole['added']:,}.",
            f"Its largest losses were of {listed(worst)}." if own else "",
        )
        yield Answer("", sentence, "roles")
