from importlib import import_module
from pkgutil import iter_modules

from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from ground.accounts.endpoints import ENDPOINTS
from ground.accounts.routes import PAGES
from ground.web import failures
from ground.web.health import healthz

FEATURES = (
    # Routes are tried in order, and judges make most of the requests, so theirs come first.
    "annotation.workspace",
    "ground.accounts",
    "daing.projects",
    "ground.jobs",
    "importing.web",
    "corpora.datasets",
    "corpora.fetching",
    "corpora.collecting",
    "corpora.findings",
    "annotation.campaigns",
    "annotation.translating",
    "annotation.rubrics",
    "annotation.adjudication",
    "annotation.judges",
    "annotation.recruiting",
    "annotation.offline",
    "annotation.corrections",
    "evaluation.planner",
    "evaluation.audit",
    "evaluation.browser",
    "evaluation.metric_pages",
    "evaluation.combination",
    "evaluation.unknown_words",
    "evaluation.word_candidates",
    "evaluation.results",
    "evaluation.exports",
    "evaluation.report",
)
# Importing a view registers its route.
for feature in FEATURES:
    for module in iter_modules(import_module(feature).__path__, f"{feature}."):
        if module.name.endswith(("views", "api")):
            import_module(module.name)

urlpatterns = [
    path("api/v1/", include(ENDPOINTS)),
    *PAGES,
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("healthz", healthz, name="healthz"),
]

handler400 = failures.bad_request
handler403 = failures.forbidden
handler404 = failures.not_found
handler500 = failures.server_error
