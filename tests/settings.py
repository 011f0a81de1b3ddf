import atexit
import os
import shutil
import tempfile

# Workers inherit the folder of the process that starts them.
if "PYTEST_XDIST_WORKER" not in os.environ:
    os.environ["HOMESTRETCH_DATA"] = tempfile.mkdtemp(prefix="homestretch-tests-")
    atexit.register(shutil.rmtree, os.environ["HOMESTRETCH_DATA"], ignore_errors=True)

from homestretch.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or every test client would begin by listing all the static files.
SERVESTATIC_AUTOREFRESH = True
