"""The names that Daing's exports write and its importer reads."""

SIMULATED = "simulated ratings"
MODEL_WRITTEN = "model-written text"
MODEL_ASSISTED = "model-assisted by "
"""The key of whatever prefilled the errors follows it."""
TAG_PREFIX = "tag:"
JUDGE_PREFIX = "judge:"
DAING_COLUMNS = (
    *("note", "type", "scale", "better", "screen", "slot", "second_score", "ruling", "errors"),
    *("second_errors", "weights", "error_tags", "edit", "in_scores", "provenance", "exclusions"),
)
"""The `ratings` export writes these, so that importing it gives the same tables."""
ESA_SPANS = "spans"
"""The criterion for spans that come with a score. The score is the rating."""
ERROR_TAGS = "errors"
EDITS = "edit"
"""The criteria for the kinds of error that a judge chose, and for a post-edit."""
