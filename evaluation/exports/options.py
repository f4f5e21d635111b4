"""Which options a download takes. One that would be ignored is refused."""

from collections.abc import Mapping

from evaluation.frames.options import OPTION_NAMES
from evaluation.frames.slices import KINDS
from evaluation.tables.of_campaigns import CAMPAIGN_TABLES as RESULT_TABLES
from ground.errors import InputError
from ground.web.inputs import refuse_unknown

NAMES = [*OPTION_NAMES, "systems", "about", "check", "kind", "text", "comments"]

OF_RESULTS = (*KINDS, "judges")
OF_METRICS = (*KINDS, "systems")
# The options that narrow each table. The other options choose a method or columns, so one set of
# them may be sent with every table.
NARROWING: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("metrics", "metric-comparisons", "varieties", "variety-control"), OF_METRICS),
    **dict.fromkeys(
        (*RESULT_TABLES, "answers", "ratings", "spans", "fillers", "edits"), OF_RESULTS
    ),
    **dict.fromkeys(("error-examples", "harm-examples"), (*OF_RESULTS, "error", "system")),
    **dict.fromkeys(("combination", "combination-weights"), ("system",)),
    "findings": ("about", "check"),
    "unknown-words": ("system",),
}


def check_options(options: Mapping[str, str], what: str, narrowing: tuple[str, ...]) -> None:
    refuse_unknown(options, NAMES)
    for name in sorted({name for names in NARROWING.values() for name in names}):
        if options.get(name) and name not in narrowing:
            taken = f"It takes {', '.join(narrowing)}." if narrowing else "It is always whole."
            raise InputError(f"The option {name} does not apply to {what}. {taken}")


def check_table_options(options: Mapping[str, str], table: str, *, is_of_campaign: bool) -> None:
    table = table.lower().replace("_", "-")
    is_metric_table = table == "segment-scores" and not is_of_campaign
    check_options(
        options, f"“{table}”", OF_METRICS if is_metric_table else NARROWING.get(table, ())
    )
