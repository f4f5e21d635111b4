"""What the export pages say about each table, without having to compute it."""

from typing import NamedTuple

from annotation.models import Criterion
from corpora.models import Dataset
from evaluation.exports.registry import tables_of
from evaluation.frames.judge_varieties import has_variety_tags
from evaluation.tables.labels import Subject, campaigns_in


class Offer(NamedTuple):
    name: str
    title: str
    summary: str
    needs: str = ""
    """The table is of no use without this kind of criterion, or this feature of the study."""


_OFFERS = [
    Offer("answers", "Answers", "The study’s findings, in plain sentences."),
    Offer("summary", "Summary", "Each system’s human scores beside its automatic metrics."),
    Offer("scores", "Human scores", "Raw and z means, intervals, rank ranges and clusters."),
    Offer("distribution", "Distribution", "How often each system got each score."),
    Offer(
        "comparisons", "Comparisons", "A difference, interval and test for each pair of systems."
    ),
    Offer("head-to-head", "Head to head", "Wins, ties and losses for each pair of systems."),
    Offer("reliability", "Reliability", "The share of translations below a threshold."),
    Offer("contrasts", "Contrasts", "Tested differences between kinds of text, for each system."),
    Offer(
        "variety-gaps",
        "Matched and mismatched judges",
        "Each system’s scores from judges of its own variety, and from the others.",
        "varieties",
    ),
    Offer("campaign-scores", "Campaigns side by side", "Each campaign’s own scores.", "campaigns"),
    Offer("orders", "Changes of order", "Systems that change places between them.", "campaigns"),
    Offer("ranking", "Ranking", "Win rates and strengths.", "rank"),
    Offer("post-editing", "Post-editing effort", "HTER and time for each system.", "text"),
    Offer("agreement", "Agreement", "Alpha, kappa, ICC and Gwet’s AC, with intervals."),
    Offer("judge-pairs", "Pairs of judges", "Cohen’s kappa for each pair."),
    Offer("tag-agreement", "Agreement on error tags", "Alpha for each tag.", "choice"),
    Offer("correlations", "Correlations", "How well each metric follows the judges."),
    Offer("disagreements", "Disagreements", "Where a metric and the judges differ most."),
    Offer("errors", "Errors", "Tags, categories and findings, counted for each system."),
    Offer("error-examples", "Examples of errors", "Every counted error, with its sentences."),
    Offer("harm", "Harm", "Abuse and threats that each system kept, softened, lost or added."),
    Offer("harm-examples", "Examples of harm", "Each of those translations, with its source."),
    Offer("roles", "Roles", "The events and roles that each system lost or added.", "roles"),
    Offer("slices", "Scores by slice", "By tag, register, length and finding."),
    Offer("segment-scores", "Scores by segment", "Each translation’s human and metric scores."),
    Offer("ratings", "Ratings", "Every rating that counts. Importing it gives the same results."),
    Offer("spans", "Error spans", "Each marked span, with its severity and penalty.", "spans"),
    Offer("prefilled", "Prefilled errors", "Which were kept, changed or removed.", "prefilling"),
    Offer("fillers", "Marked events and roles", "Each one, with its verdict.", "roles"),
    Offer("edits", "Post-edits", "Each translation beside its correction.", "text"),
    Offer("drafts", "Drafts", "Each translation with its checks and its rating.", "translate"),
    Offer("comments", "Comments and skips", "Judges’ own words: read them before you publish."),
    Offer("judgements", "All submissions", "With controls, changes of mind and excluded judges."),
    Offer(
        "withdrawn",
        "Withdrawn ratings",
        "Ratings of texts that were corrected or set aside, with the text as rated.",
        "corrections",
    ),
    Offer("judges", "Judges", "Each judge’s work and quality checks, by pseudonym."),
    Offer("segments", "Segments", "Sources and references, as shown and scored."),
    Offer("translations", "Translations", "Each system’s output for each segment."),
    Offer("metrics", "Automatic metrics", "Each system’s scores, with intervals and signatures."),
    Offer("metric-comparisons", "Metric comparisons", "A paired bootstrap test for each pair."),
    Offer("segment-scores", "Metrics by segment", "Each translation’s automatic scores."),
    Offer("varieties", "Varieties", "Scores against the variety asked for, and against the other."),
    Offer("variety-control", "Control of variety", "Lexical accuracy and register."),
    Offer("learned-metric", "Learned metric", "How well it follows judges on held-out text."),
    Offer("learned-weights", "Learned weights", "What the learned metric relies on."),
    Offer("combination", "Combined systems", "Held-out scores, with the oracle’s.", "combined"),
    Offer("combination-weights", "Weights of combinations", "What each picks by.", "combined"),
    Offer("findings", "Findings", "What the automatic checks noticed, and where."),
    Offer("finding-counts", "Findings by system", "Counts for each system and check."),
    Offer("reviews", "Your tags and verdicts", "Errors that you tagged, and findings settled."),
    Offer("registers", "Registers", "Which Burmese text is literary and which is spoken."),
    Offer("reference-audit", "Reference audit", "Which references were accepted or changed."),
    Offer("unknown-words", "Unknown words", "Source words that each system left untranslated."),
    Offer("word-candidates", "Word candidates", "Possible translations of the unknown words."),
    Offer("word-candidate-accuracy", "Candidates’ accuracy", "How often each method is right."),
    Offer("zawgyi", "Zawgyi", "Converted texts beside their originals."),
]
OFFERS = {offer.name: offer for offer in _OFFERS}


def offered_tables(subject: Subject) -> list[Offer]:
    kinds = {""}
    campaigns = campaigns_in(subject)
    kinds.update(Criterion.objects.filter(campaign__in=campaigns).values_list("kind", flat=True))
    kinds.add("corrections" * any(campaign.last_correction for campaign in campaigns))
    kinds.add("prefilling" * any(campaign.prefills for campaign in campaigns))
    kinds.add("campaigns" * (len(campaigns) > 1))
    kinds.add("varieties" * any(map(has_variety_tags, campaigns)))
    if isinstance(subject, Dataset):
        kinds.update(subject.systems.filter(kind="combined").values_list("kind", flat=True))
    offers = (OFFERS.get(name) or _plain_offer(name) for name in tables_of(subject))
    return [offer for offer in offers if offer.needs in kinds]


def _plain_offer(name: str) -> Offer:
    return Offer(name, name.replace("-", " ").capitalize(), "")
