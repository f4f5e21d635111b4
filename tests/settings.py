"""The real settings, kept away from the user's own data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["DAING_DATA_DIR"] = tempfile.mkdtemp(prefix="daing-tests-")
atexit.register(shutil.rmtree, os.environ["DAING_DATA_DIR"], ignore_errors=True)
# A helper process would not see what a test has patched. `every_core` lets them in.
os.environ["DAING_CORES"] = "1"
# Playwright keeps an event loop in the thread that also queries the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from daing.settings import *  # noqa: E402, F403

# It seeds the order in which judges get items.
SECRET_KEY = "the same in every run of the tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# The test server's threads would each leave a connection open.
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
# Tests in this process run their jobs themselves. A `site` has a Redis and workers of its own.
REDIS_URL = ""
ALLOW_PRIVATE_ADDRESSES = True
