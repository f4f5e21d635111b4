"""The methods section of a paper, written from what the study really was."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import Count, F, Max, Min, Q

from annotation.kinds.registry import kind_of, main_scores
from annotation.kinds.spans import Spans
from annotation.models import Campaign, Candidate, Criterion, Item, Judgement
from annotation.ratings import counted_answers, counted_spans, exclusion_note
from annotation.rubrics.harm import HARM
from annotation.rulings import rulings_of, values_in_force
from annotation.skips import skips_note, uneven_segments
from corpora.datasets.post_edits import favour_note
from corpora.models import Dataset, Reference, System, Translation, set_aside_in
from corpora.text.languages import language_name
from evaluation.exports.rated import campaign_segments
from evaluation.figures.catalogue import slice_sentence
from evaluation.figures.picking import GetTable
from evaluation.frames.joining import JoinedFrame
from evaluation.frames.judge_varieties import varieties_of
from evaluation.frames.options import method_sentences
from evaluation.frames.selection import StudySelection
from evaluation.frames.studies import Study
from evaluation.metrics import bootstrap
from evaluation.models import DatasetMetric
from evaluation.report.design import design_sentences
from evaluation.report.layout import layout_sentences, prefilling_sentences
from evaluation.tables import contrasts, harm, reliability, variety_gaps
from evaluation.tables.assistance import assistance_sentences
from evaluation.tables.columns import label_of
from evaluation.tables.labels import prefill_warning, provenance_sentence
from evaluation.tables.of_campaigns import select
from evaluation.tables.scores import pooling_notes
from ground import __version__
from ground.phrases import counted, listed
from ground.tables import Cell, Row

TRAINING: dict[str, str] = {
    Dataset.SeenInTraining.UNKNOWN: "Whether the systems were trained on this text is unknown.",
    Dataset.SeenInTraining.POSSIBLY: "The systems may have been trained on this text, so their "
    "scores may be higher than they would be on new text.",
    Dataset.SeenInTraining.NO: "The systems cannot have been trained on this text.",
}
IMPORTED_FROM = {
    "table": "a table",
    "mqm": "an MQM TSV file",
    "appraise": "Appraise, keeping each judge's latest rating and no tutorial or control item",
    "pearmut": "Pearmut, keeping each judge's latest submission and no tutorial or control item",
}


def methods(
    study: Study,
    table: GetTable,
    metrics: Mapping[int, Sequence[DatasetMetric]],
    options: Mapping[str, str],
) -> list[str]:
    """Returns paragraphs of plain text. The keys of `metrics` are the ids of datasets."""
    campaigns = [campaign for campaign in study.campaigns if counted_answers(campaign).exists()]
    selection = select(study, options)
    materials = {c: [*_data(c), *_systems(c)] for c in campaigns}
    rating = {c: [*_protocol(c), *_judges(c), *_exclusions(c)] for c in campaigns}
    paragraphs: list[Iterable[str]] = [
        [provenance_sentence(study), *_extent(study, campaigns), *_common(materials)],
        _common(rating),
        *_particular({c: [*materials[c], *rating[c]] for c in campaigns}),
        [
            slice_sentence(options),
            *(method_sentences(options) if selection.ordered else ()),
            *assistance_sentences(selection),
            *pooling_notes(selection, of_slices=True),
            *_joining(selection),
            reliability.METHOD * bool(table("reliability").rows),
            contrasts.method_sentence(selection.options.correction) * bool(table("contrasts").rows),
            variety_gaps.method_sentence(selection) if varieties_of(selection) else "",
            *{harm.METHODS[str(row["basis"])] for row in table("harm").rows},
            *_agreement(selection.frame.criteria, table("agreement").rows),
            *_metrics(campaigns, metrics),
            prefill_warning(study),
            f"All results were computed with Daing {__version__}.",
        ],
    ]
    texts = (" ".join(filter(None, sentences)) for sentences in paragraphs)
    return list(filter(None, texts))


def _common(sentences: dict[Campaign, list[str]]) -> list[str]:
    """What holds for every campaign is said once."""
    first, *others = sentences.values()
    common = [sentence for sentence in first if all(sentence in own for own in others)]
    return ["The following holds for each campaign."] * bool(others and common) + common


def _particular(sentences: dict[Campaign, list[str]]) -> Iterator[list[str]]:
    common = _common(sentences)
    for campaign, own in sentences.items():
        if rest := [sentence for sentence in own if sentence not in common]:
            yield [f"{campaign.name}:", *rest]


def _extent(study: Study, rated: list[Campaign]) -> Iterator[str]:
    if len(study.campaigns) > 1:
        names = listed(f"“{campaign.name}”" for campaign in rated)
        yield f"The study has ratings from {counted(len(rated), 'campaign')}: {names}."


def _joining(selection: StudySelection) -> Iterator[str]:
    frame = selection.frame
    if not isinstance(frame, JoinedFrame):
        return
    renamed = {
        f"“{own}” is “{name}”": None
        for member in frame.members
        for own, name in (*member.systems.items(), *member.criteria.items())
        if own != name
    }
    how = f", where {listed(renamed)}" if renamed else ""
    yield f"Systems and criteria were matched between campaigns by name{how}."
    if selection.options.units == "documents" and (shared := frame.count_shared_documents()):
        yield f"{_were(shared, 'document')} rated in several campaigns, and each is one cluster."
    yield "Agreement and correlations are the means of the campaigns' own values."


def _were(number: int, thing: str) -> str:
    return f"{counted(number, thing)} {'was' if number == 1 else 'were'}"


def _data(campaign: Campaign) -> Iterator[str]:
    dataset = campaign.dataset
    rated = counted_answers(campaign).aggregate(
        segments=Count("judgement__item__segment", distinct=True),
        documents=Count("judgement__item__segment__document", distinct=True),
    )
    languages = dataset.source_language, dataset.target_language
    direction = "" if "und" in languages else f" ({' to '.join(map(language_name, languages))})"
    documents = f" in {counted(rated['documents'], 'document')}" if rated["documents"] else ""
    segments = counted(rated["segments"], "segment")
    yield f"Judges rated translations of {segments}{documents} from “{dataset}”{direction}."
    chosen = campaign_segments(campaign)
    if campaign.sample_tag:
        yield f"Only segments tagged {campaign.sample_tag} were eligible."
    if campaign.budget:
        yield from design_sentences(campaign, chosen.count())
    elif campaign.sample_size:
        unit = " of whole documents" if campaign.samples_documents else ""
        share = f"{chosen.count():,} of the dataset's {dataset.segments.count():,} segments"
        yield f"The campaign holds {share}, a random sample{unit} (seed {campaign.seed})."
    if campaign.overlap and campaign.judges_per_item == 1:
        yield _overlap(campaign)
    origin, licence = dataset.origin.strip().rstrip("."), dataset.licence.strip().rstrip(".")
    yield f"Origin of the data: {origin}." if origin else "The data's origin was not recorded."
    yield f"Licence: {licence}." if licence else "Its licence was not recorded."
    yield TRAINING[dataset.seen_in_training]
    outputs = Translation.objects.filter(segment__in=chosen, system__campaigns=campaign)
    references = Reference.objects.filter(segment__in=chosen, is_current=True)
    converted = chosen.exclude(original_source="").count()
    converted += sum(texts.exclude(original_text="").count() for texts in (outputs, references))
    if converted:
        yield f"{_were(converted, 'text')} converted from Zawgyi to Unicode."
    yield from _corrections(campaign)


def _overlap(campaign: Campaign) -> str:
    offered = f"A share of the segments ({campaign.overlap:.0%}) was offered to a second judge"
    screens = counted_answers(campaign).values("judgement__item", "judgement__item__segment")
    shared = screens.annotate(judges=Count("judgement", distinct=True)).filter(judges__gt=1)
    twice = len({row["judgement__item__segment"] for row in shared})
    if not twice:
        return f"{offered}, but none was rated twice."
    return (
        f"{offered}, balanced over pairs of judges, and agreement comes from the "
        f"{counted(twice, 'segment')} that two judges rated."
    )


def _corrections(campaign: Campaign) -> Iterator[str]:
    if set_aside := set_aside_in(campaign.dataset_id).count():
        yield f"{_were(set_aside, 'segment')} set aside, and left out of every result."
    steps = campaign.dataset.corrections.filter(segment__in=campaign_segments(campaign))
    sources = steps.filter(about="source")
    outputs = steps.filter(about="translation", system__campaigns=campaign)
    for rows, thing in ((sources, "source"), (outputs, "translation")):
        if count := rows.exclude(before="").values("segment", "system").distinct().count():
            yield f"{_were(count, thing)} corrected, and only ratings of the final text count."


def _systems(campaign: Campaign) -> Iterator[str]:
    answers, on_screen = counted_answers(campaign), "judgement__item__candidates"
    systems = [
        system
        for system in sorted(campaign.systems.all(), key=lambda system: system.name.casefold())
        if answers.filter(slot=F(f"{on_screen}__slot"), **{f"{on_screen}__system": system}).exists()
    ]
    if systems:
        yield f"{_were(len(systems), 'system')} rated: {listed(map(_system, systems))}."


def _system(system: System) -> str:
    details = [system.provider, system.model, system.variety]
    if system.kind == System.Kind.REFERENCE:
        # Of ratings that were made elsewhere, Daing cannot say that they were blind.
        is_imported = system.options.get("imported")
        details = ["the human reference" if is_imported else "the human reference, rated blind"]
    elif system.kind == System.Kind.COMBINED:
        details.append(f"a choice among {len(system.options['inputs'])} systems for each segment")
    elif system.kind != System.Kind.IMPORTED:
        how = "fetched" if system.kind == System.Kind.FETCHED else "collected by hand"
        details.append(f"{how}, starting on {system.created_at:%Y-%m-%d}")
    return f"{system.name} ({', '.join(filter(None, details))})" if any(details) else system.name


def _protocol(campaign: Campaign) -> Iterator[str]:
    if campaign.imported_from:
        origin = IMPORTED_FROM[campaign.imported_from]
        if counted_answers(campaign).exclude(judgement__made_at=0).exists():
            yield f"Some ratings were imported from {origin}, and the rest were given in Daing."
        else:
            yield f"The ratings were imported from {origin}."
    criteria = list(campaign.criteria.all())
    names: dict[tuple[str, str | None], list[str]] = {}
    for criterion in criteria:
        name = "each translation" if criterion.name.lower() == "score" else criterion.name.lower()
        names.setdefault(_task(criterion), []).append("MQM penalties" if name == "mqm" else name)
    tasks = (
        verb + (f" {listed(each)}{how}" if how is not None else "")
        for (verb, how), each in names.items()
    )
    yield f"Judges {', and '.join(tasks)}."
    if optional := [c.name.lower() for c in criteria if c.allows_not_applicable]:
        yield f"They could answer “not applicable” for {listed(optional)}."
    for criterion in criteria:
        if criterion.kind == Spans.name:
            yield _weights(campaign, criterion)
        if criterion.is_asked_before_source:
            yield f"{criterion.name} was rated before the source was shown."
    hides_context = campaign.rates_single_segments or campaign.systems_per_screen > 1
    if not campaign.imported_from:
        yield "Translations were shown without their systems' names."
        yield from layout_sentences(campaign)
        yield from prefilling_sentences(campaign)
        has_documents = campaign_segments(campaign).filter(document__isnull=False).exists()
        if campaign.context_size and has_documents:
            context = counted(campaign.context_size, "neighbouring sentence")
            only = ", in the source only" * hides_context
            yield f"Up to {context} of the same document could be seen on each side{only}."
        versions = "every system's version of its segments"
        if campaign.aim == Campaign.Aim.BEST:
            versions = "its segments as translated by every system of its round"
        yield (
            f"Passages were handed out in random order (seed {campaign.seed}). A passage holds "
            f"{versions}, shuffled anew for each judge."
        )
    if campaign.varieties:
        yield f"Judges of the varieties {listed(campaign.varieties)} shared each passage equally."
    shown = Candidate.objects.filter(item__campaign=campaign, item__kind=Item.Kind.REGULAR)
    if shown.values("item", "slot").annotate(systems=Count("id")).filter(systems__gt=1).exists():
        alike = "" if hides_context else " in the same context"
        alike = " on one page" if campaign.keeps_columns else alike
        yield f"A translation that systems shared{alike} was rated once for them all."


def _task(criterion: Criterion) -> tuple[str, str | None]:
    """The words before and after the criterion's name. None where the name goes unsaid."""
    if criterion.is_nominal and criterion.key == HARM:
        return "said whether abuse or a threat was kept, softened, lost or added", None
    if criterion.is_nominal:
        return "put", " into categories"
    return kind_of(criterion).task()


def _weights(campaign: Campaign, criterion: Criterion) -> str:
    """Those that applied to some error, the heaviest first."""
    spans = counted_spans(campaign).filter(answer__criterion=criterion)
    used = {
        "-".join(key.split())
        for severity, category in spans.values_list("severity", "category").distinct()
        for key in (severity, category, f"{severity}/{category}")
    }
    weights = sorted(criterion.weights.items(), key=lambda pair: (-pair[1], pair[0]))
    parts = [f"{key} {weight:g}" for key, weight in weights if key in used | {"major", "minor"}]
    return (
        f"A translation's penalty is the sum of its errors' weights: {listed(parts or ['none'])}."
    )


def _judges(campaign: Campaign) -> Iterator[str]:
    criteria = list(campaign.criteria.all())
    answers = counted_answers(campaign).filter(criterion__in=main_scores(criteria) or criteria)
    totals = answers.aggregate(
        judges=Count("judgement__judge", distinct=True),
        answers=Count("id"),
        not_applicable=Count("id", filter=Q(not_applicable=True)),
    )
    by_item = answers.values("judgement__item").annotate(n=Count("judgement", distinct=True))
    spread = by_item.aggregate(fewest=Min("n"), most=Max("n"), screens=Count("*"))
    fewest, most = spread["fewest"], spread["most"]
    each = counted(most, "judge") if fewest == most else f"{fewest} to {most} judges"
    yield (
        f"In all, {counted(totals['judges'], 'judge')} gave {counted(totals['answers'], 'rating')} "
        f"on {counted(spread['screens'], 'item')}, with {each} for each rated item."
    )
    if totals["not_applicable"]:
        yield f"Of these, {_were(totals['not_applicable'], 'rating')} “not applicable”."
    if campaign.state != Campaign.State.CLOSED:
        yield "The campaign had not been closed when these results were computed."


def _exclusions(campaign: Campaign) -> Iterator[str]:
    current = Judgement.objects.filter(judge__campaign=campaign, is_current=True)
    current = current.filter(judge__is_excluded=False)
    kinds = dict(current.values_list("item__kind").annotate(Count("item", distinct=True)))
    others = [
        counted(kinds[kind], f"{kind} item")
        for kind in (Item.Kind.PRACTICE, Item.Kind.CONTROL, Item.Kind.REPEAT)
        if kind in kinds
    ]
    if others:
        yield f"Judges also saw {listed(others)}, which no score counts."
    skips = current.filter(item__kind=Item.Kind.REGULAR).exclude(skip_reason="")
    if skipped := skips.values("item").distinct().count():
        yield f"{_were(skipped, 'item')} skipped by at least one judge."
    if uneven := uneven_segments(campaign):
        yield skips_note(len(uneven))
    if campaign.is_ranking and not campaign.imported_from:
        unshown = campaign.items.filter(kind=Item.Kind.REGULAR, passage=None).count()
        if unshown:
            yield f"{_were(unshown, 'segment')} not ranked, as every system gave the same text."
    yield exclusion_note(campaign) or "No judge was excluded."
    if rulings := len(values_in_force(rulings_of(campaign))):
        yield (
            f"{_were(rulings, 'disagreement')} settled by adjudication, which changes the scores "
            "but not the agreement."
        )


def _in_sentence(criterion: Criterion) -> str:
    label = label_of(criterion)
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def _agreement(criteria: Iterable[Criterion], rows: Iterable[Row]) -> Iterator[str]:
    names: dict[Cell, str] = {c.key: _in_sentence(c) for c in criteria}
    parts = []
    for row in rows:
        if row.get("lead") and row.get("value") is not None:
            low, high = row.get("ci_low"), row.get("ci_high")
            interval = "" if low is None else f"; 95% interval {low:z.2f} to {high:z.2f}"
            name = names[row["criterion"]]
            parts.append(f"{row['value']:z.2f} for {name} ({row['name']}{interval})")
    if parts:
        yield f"Agreement was {listed(parts)}."


def _metrics(
    campaigns: Sequence[Campaign], metrics: Mapping[int, Sequence[DatasetMetric]]
) -> Iterator[str]:
    signed: dict[str, dict[str, None]] = {}
    for dataset in (campaign.dataset for campaign in campaigns):
        for metric in metrics[dataset.id]:
            own = signed.setdefault(language_name(dataset.target_language), {})
            own[f"{metric.label} ({metric.signature})"] = None
    if not signed:
        return
    for language, own in signed.items():
        where = f" for {language}" * (len(signed) > 1)
        yield f"The automatic metrics{where}, with their signatures, are {listed(own)}."
    yield f"Their intervals and tests come from a {bootstrap.METHOD}."
    yield from dict.fromkeys(favour_note(campaign.dataset) for campaign in campaigns)
    for campaign in campaigns:
        yield _audit(campaign, "the campaign" if len(campaigns) == 1 else campaign.name)


def _audit(campaign: Campaign, name: str) -> str:
    references = Reference.objects.filter(segment__in=campaign_segments(campaign), is_current=True)
    audit = dict(references.values_list("status").annotate(Count("id")))
    outcomes = [f"{audit[s]:,} {s}" for s in ("accepted", "corrected", "excluded") if s in audit]
    total = counted(sum(audit.values()), "reference")
    return f"An audit of {name}'s {total} left {listed(outcomes)}." if outcomes else ""
