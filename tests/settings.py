"""The site's settings on a throw-away home. SMELLSORT_TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("SMELLSORT_", "OPENAI_"))]:
    if not name.startswith("SMELLSORT_TEST_"):
        del os.environ[name]
os.environ["SMELLSORT_HOME"] = tempfile.mkdtemp(prefix="smellsort-test-")
os.environ["SMELLSORT_DATABASE_URL"] = os.environ.get("SMELLSORT_TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["SMELLSORT_HOME"], ignore_errors=True)
# Playwright's synchronous API keeps an event loop running in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from smellsort_site.settings import *  # noqa: E402, F403
from smellsort_site.settings import DATABASES, HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each new test client would scan the static files.
WHITENOISE_AUTOREFRESH = True
DATABASES["default"]["CONN_MAX_AGE"] = 0
if os.environ.pop("SMELLSORT_DATABASE_URL"):
    DATABASES["default"]["TEST"] = {"NAME": f"smellsort_test_{os.getpid()}"}
else:
    # A file, not memory, so that threads lock as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
# A child process would not know of the test database.
PROCESSES = 1
