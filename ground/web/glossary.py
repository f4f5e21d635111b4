"""What each statistical term means, for a reader who has had no statistics."""

import re

_MEANINGS = {
    "95%|likely": (
        "The true value probably lies in this range. If the study were repeated on new sentences, "
        "ranges made this way would hold it 95 times in 100. More ratings make it narrower."
    ),
    "significant(ly)?": (
        "Chance alone would give such a difference less than 1 time in 20. A difference that is "
        "not significant may still be real: there are too few ratings to show it."
    ),
    "corrected p": (
        "How often chance alone would give so large a difference, raised to allow for making many "
        "comparisons at once. Below 0.05, the difference is called significant."
    ),
    "^p$|p-value": (
        "How often chance alone would give so large a difference. Below 0.05, the difference is "
        "called significant."
    ),
    "assisted( means?)?": (
        "The mean, corrected for the luck of the sample. Automatic scores show whether the rated "
        "sentences were easy or hard for a system. A useless or biased score does not bias it."
    ),
    "^mean": "The average: first of the judges on each translation, then of the translations.",
    "^z$|z-scores?|^rank by$": (
        "A rating measured against that judge’s own average and spread, so that strict and "
        "generous judges count alike. 0 is average, and 1 is well above it."
    ),
    "^rank$": (
        "The places that a system could hold, given the differences that are significant. “1–2” "
        "means that it cannot be told apart from one other system at the top."
    ),
    "more ratings": (
        "Roughly how many more ratings, on new documents, would probably separate the two systems "
        "if the difference seen so far is the true one."
    ),
    "win rate": "The share of contests that a system won. A tie counts as half a win.",
    "^strength": (
        "A Bradley-Terry score, which allows for how strong each opponent was. 0 is average, and "
        "a lead of 1 wins 73% of contests."
    ),
    "alpha": (
        "Krippendorff’s alpha says how far judges agree beyond chance: 0 is chance and 1 is "
        "perfect. From 0.667 conclusions are tentative, and from 0.8 they are reliable."
    ),
    "kappa": (
        "Agreement beyond chance: 0 is chance and 1 is perfect. A linear or quadratic kappa gives "
        "part credit for a near miss."
    ),
    "ICC": (
        "The intraclass correlation is the share of the ratings’ variation that comes from the "
        "translations and not from the judges. 1 is perfect."
    ),
    "AC[12]": (
        "Gwet’s coefficient measures agreement beyond chance, and stays steady when nearly all "
        "ratings are the same. 1 is perfect."
    ),
    "exact agreement": "The share of pairs of ratings that are just the same.",
    "adjacent agreement": "The share of pairs of ratings that are at most one step apart.",
    "pearson": "How closely two sets of scores follow a straight line: 0 is not at all, 1 fully.",
    "spearman": "How alike two orders are: 0 is unrelated, 1 is the same, and −1 is reversed.",
    "kendall": (
        "The share of pairs that two sets of scores order alike, less the share that they order "
        "differently: 0 is unrelated, and 1 is the same order."
    ),
    "soft pairwise accuracy": (
        "How closely a metric matches the judges both in which of two systems is better and in "
        "how sure that is. 1 is perfect."
    ),
    "tie.calibrated accuracy": (
        "The share of pairs of translations that a metric orders or ties as the judges do, when "
        "its small differences count as ties."
    ),
    "pairwise accuracy": (
        "The share of pairs that a metric puts in the judges’ order. Tossing a coin gives 0.5."
    ),
    "HTER": "The edits that a judge made to correct a translation, per 100 words. Lower is better.",
    "independent units": (
        "Sentences of one document tend to succeed or fail together, so by default a document "
        "counts as one piece of evidence."
    ),
    "^correction$": (
        "Many comparisons give chance many tries. A correction raises each p to allow for that. "
        "Holm’s is the stricter."
    ),
    "^test$": (
        "A test asks whether chance could explain a difference. The t test allows for documents. "
        "Rank tests take every sentence to be independent."
    ),
}
_TERMS = [(re.compile(rf"(?<!\w)({term})(?!\w)", re.I), text) for term, text in _MEANINGS.items()]
IN_SENTENCES = re.compile(r"\b(significantly|significant|likely|[Aa]lpha)\b")
"""The answers use these terms, and no others that need explaining."""


def meaning_of(label: str) -> str:
    """Explains the first listed term that the label holds. Most labels hold none."""
    return next((meaning for term, meaning in _TERMS if term.search(label)), "")
