"""Who may use each route. A new route fails the access test until it is listed here."""


def _names(text):
    return set(text.split())


# Nothing here belongs to a project.
PUBLIC = _names("""
    api-schema forgot-password healthz judge-script judge-service-worker sign-in sign-out
""")

# The secret in the address or the body is the credential.
BY_LINK = _names("""
    api-judge-join judge-audit judge-join judge-link judge-questions link
""")

# A judge's token is the credential, and nothing else is.
JUDGE_API = _names("""
    api-judge api-judge-audit api-judge-history api-judge-references api-judge-sync
    api-judge-questions
""")

# All that exists on the address of `serve --share`.
SHARED = (BY_LINK - {"link"}) | JUDGE_API | {"judge-script", "judge-service-worker"}

# Any researcher, who sees only their own.
ANY_USER = _names("""
    account api-presets api-projects api-score-files api-tokens import projects score-files
""")

# Only the token's holder.
OWN_TOKEN = _names("""
    api-token token-revoke
""")

# A project's viewers may read, and never write.
VIEWERS = _names("""
    api-audit api-campaign api-campaign-figure api-campaign-judge api-campaign-judges
    api-campaign-open-link api-campaign-progress api-campaign-report api-campaign-table
    api-campaign-tables api-collect api-criteria api-dataset api-dataset-campaigns
    api-dataset-metric-inputs api-dataset-metrics api-dataset-table api-dataset-tables
    api-datasets api-disputes api-failures api-findings api-job api-jobs api-members api-overview
    api-practice-items api-project api-project-campaigns api-reference-audit api-reference-sets
    api-segment api-segments api-sheet api-system api-system-fetch api-systems api-terms
    api-worst-scores api-zawgyi campaign campaign-adjudication campaign-export campaign-exports
    campaign-figure campaign-judges campaign-report campaign-results campaign-results-agreement
    campaign-results-comparisons campaign-results-errors campaign-results-examples
    campaign-results-metrics campaign-results-slices dataset dataset-audit dataset-browse
    dataset-export dataset-exports dataset-findings dataset-imported-scores dataset-learned-metric
    dataset-metric-inputs dataset-metrics dataset-opinion dataset-segment-scores
    dataset-neural
    dataset-similarity dataset-unknown-words
    dataset-word-candidates dataset-varieties dataset-zawgyi project
    project-overview project-overview-export project-people project-terms reference-audit segment
    system-fetch system-sheet campaign-download dataset-download project-download project-exports
    campaign-results-harm campaign-results-reliability campaign-results-scores
    project-overview-agreement project-overview-comparisons project-overview-errors
    project-overview-examples project-overview-harm project-overview-metrics
    project-overview-reliability project-overview-scores project-overview-slices
    api-corrections api-segment-corrections dataset-corrections api-segment-differences
    api-study-figure api-study-matches api-study-report api-study-table api-study-tables
    study-export study-figure study-report api-drafts campaign-test-set
    dataset-combine
    campaign-results-varieties project-overview-varieties
    campaign-results-roles project-overview-roles
""")

# Closed to viewers.
EDITORS = _names("""
    api-campaign-plan campaign-plan
    api-job-dismiss job-dismiss api-dataset-combinations
    api-campaign-payments api-campaign-recruiting campaign-payments campaign-recruiting
    api-rating-sheet api-reserve-work api-returned-files campaign-offline campaign-returned-files
    api-draft-acceptance api-post-edit-references campaign-draft campaign-new-translate
    campaign-post-edits dataset-corpus
    api-review api-reviews review-remove segment-review
    api-campaign-clone api-campaign-judge-link api-campaign-judge-release api-campaign-rate-alone
    api-campaign-segments api-campaign-systems api-check api-collections api-criterion
    api-dataset-import api-dataset-learned-metric api-dataset-opinions api-dataset-score-imports
    api-dataset-neural
    api-dataset-similarity api-dataset-varieties api-dataset-variety-terms api-fetches
    api-job-cancel api-job-resume api-metric api-practice-item api-ratings-import api-rulings
    api-service api-service-test api-services api-sheet-upload api-upload api-upload-import
    api-uploads campaign-add campaign-clone-or-delete campaign-criterion campaign-criterion-new
    campaign-judge campaign-judge-code campaign-new campaign-open-link campaign-open-link-code
    campaign-practice campaign-practice-remove campaign-rate-alone campaign-rubric
    campaign-settings campaign-state dataset-add dataset-check dataset-collect dataset-delete
    dataset-fetch dataset-metric-options dataset-opinion-new dataset-settings dataset-upload
    job-cancel job-resume metric-remove project-services api-study-import system-add system-collect
    system-settings upload-discard upload-preview
    answer-correct api-answer-corrections api-segments-change segment-correct segment-labels
    segments-change zawgyi-change api-carry-on api-tagging-pass campaign-carry-on
    campaign-tagging-pass study-matches
""")

# Closed to editors too.
OWNERS = _names("""
    api-invitation api-invitations api-member invitation-withdraw member-change project-delete
    project-settings
""")
