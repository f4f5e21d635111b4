"""Everything that an operator can change comes from the environment: see docs/operating.md."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url

from daing.secret_key import stored_secret_key
from ground.errors import InputError
from ground.folders import data_folder

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = data_folder()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
MEDIA_ROOT = DATA_DIR / "uploads"
CACHE_DIR = DATA_DIR / "cache"

DEBUG = False
SECRET_KEY = os.environ.get("DAING_SECRET_KEY") or stored_secret_key(DATA_DIR)
REDIS_URL = os.environ.get("REDIS_URL", "")
for _variable, _module in (("DATABASE_URL", "psycopg2"), ("REDIS_URL", "celery")):
    if os.environ.get(_variable) and not find_spec(_module):
        raise InputError(
            f"{_variable} needs Daing’s `server` extra. In a checkout, use `uv run --extra server` "
            "or `pip install '.[server]'`."
        )

PUBLIC_URL = os.environ.get("DAING_PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# `daing serve --share` sets the first two: its tunnel's address, and who can see the traffic.
SHARED_URL = SHARING_PRIVACY = ""
SHARED_URLCONF = "daing.shared_urls"

# Whether a service address that a researcher types may be private or loopback. Only a laptop
# allows it unasked; `daing serve` withdraws that when it listens beyond loopback.
PRIVATE_ADDRESSES_CHOICE = os.environ.get("DAING_ALLOW_PRIVATE_ADDRESSES", "").lower()
ALLOW_PRIVATE_ADDRESSES = (
    PRIVATE_ADDRESSES_CHOICE in ("1", "true", "yes")
    if PRIVATE_ADDRESSES_CHOICE
    else not (PUBLIC_URL or REDIS_URL)
)

DATABASES: dict[str, Any]
if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config(conn_max_age=None, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "ground.sqlite",
            "NAME": DATA_DIR / "daing.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction fails at once when it comes to write and another has.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                # Without secure_delete, an erased judge's name would stay in the file.
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
                ),
            },
            # A file, not memory, so that threads under test lock as they do in use.
            "TEST": {"NAME": DATA_DIR / "test.sqlite3"},
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "drf_spectacular",
    "ground.web",
    "ground.accounts",
    "ground.jobs",
    "ground.derived",
    "corpora",
    "annotation",
    "evaluation",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "ground.web.middleware.SafeHeadersMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ground.web.middleware.RequestLimitsMiddleware",
    "ground.web.throttle.GuessingMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "ground.accounts.resending.ActOnceMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "ground.web.failures.FailurePagesMiddleware",
]
ROOT_URLCONF = "daing.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "ground.web.templatetags.parts",
                "ground.jobs.templatetags.jobs",
                "corpora.templatetags.languages",
            ],
        },
    }
]
FORM_RENDERER = "ground.web.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

# Links carry secrets in their paths, so not even Daing's own pages are told the referring path.
SECURE_REFERRER_POLICY = "strict-origin"
CSRF_FAILURE_VIEW = "ground.web.failures.form_expired"
MEGABYTE = 1024 * 1024
UPLOAD_BODY_LIMIT = 512 * MEGABYTE
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * MEGABYTE

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in ("MinimumLengthValidator", "CommonPasswordValidator")
]

_smtp = urlsplit(os.environ.get("DAING_SMTP_URL", ""))
CAN_SEND_MAIL = bool(_smtp.hostname and PUBLIC_URL)
if CAN_SEND_MAIL:
    EMAIL_HOST = _smtp.hostname
    EMAIL_USE_SSL = _smtp.scheme == "smtps"
    EMAIL_USE_TLS = not EMAIL_USE_SSL and _smtp.hostname not in ("localhost", "127.0.0.1")
    EMAIL_PORT = _smtp.port or (465 if EMAIL_USE_SSL else 587)
    EMAIL_HOST_USER = unquote(_smtp.username or "")
    EMAIL_HOST_PASSWORD = unquote(_smtp.password or "")
    EMAIL_TIMEOUT = 20
    DEFAULT_FROM_EMAIL = os.environ.get("DAING_MAIL_FROM") or f"daing@{ALLOWED_HOSTS[-1]}"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("my", "မြန်မာ")]
TIME_ZONE = "UTC"

ERRORS_OF_METRICS = "evaluation.scoring.found_errors.errors_of_metrics"

JOB_HANDLERS = {
    "derive": "ground.derived.jobs.run_derivation",
    "import": "importing.web.jobs.run_import",
    "delete": "corpora.datasets.jobs.run_deletion",
    "check": "corpora.findings.jobs.run_checks",
    "carry-on": "annotation.corrections.carrying_on.run_carrying_on",
    "zawgyi": "annotation.corrections.zawgyi.run_column_change",
    "fetch": "corpora.fetching.jobs.run_fetch",
    "build-campaign": "annotation.campaigns.jobs.run_build",
    "next_round": "evaluation.rounds.run_next_round",
    "drafts": "annotation.translating.advancing.run_following",
    "finish-erasing": "annotation.judges.erasing.run_finishing",
    "delete-campaign": "annotation.campaigns.jobs.run_deletion",
    "score": "evaluation.scoring.jobs.run_scoring",
    "learn": "evaluation.scoring.jobs.run_learning",
    "combine": "evaluation.combination.making.run_combining",
    "similarity": "evaluation.scoring.similarity.run_similarity",
    "opinion": "evaluation.scoring.model_judge.run_judging",
    "neural": "evaluation.scoring.neural.run_neural",
}
# With Redis, a kind of job that has a queue here goes only to the workers that ask for it.
JOB_QUEUES = {"neural": os.environ.get("DAING_NEURAL_QUEUE", "").strip()}
# The jobs that follow every change to a dataset, with the title that each shows.
DATASET_FOLLOW_UP_JOBS = {"check": "Checking", "score": "Scoring"}
JOB_LEASE_SECONDS = float(os.environ.get("DAING_JOB_LEASE_SECONDS", 30))

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "ground.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "ground.web.paging.ApiPagination",
    "EXCEPTION_HANDLER": "ground.web.failures.api_failure",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    # `format` names a file format in Daing's own parameters.
    "URL_FORMAT_OVERRIDE": None,
    "FORMAT_SUFFIX_KWARG": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Daing",
    "DESCRIPTION": "Human and automatic evaluation of machine translation.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    # Choices stay inline, since many unrelated fields are called `state`, `kind` or `format`.
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "without_secrets": {
            "()": "ground.web.logs.SecretFreeFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "without_secrets"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
