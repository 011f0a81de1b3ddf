import atexit
import os
import shutil
import tempfile

# Workers inherit these from the process that starts them.
if "PYTEST_XDIST_WORKER" not in os.environ:
    os.environ["HOMESTRETCH_DATA"] = tempfile.mkdtemp(prefix="homestretch-tests-")
    atexit.register(shutil.rmtree, os.environ["HOMESTRETCH_DATA"], ignore_errors=True)
    startup = os.path.join(os.path.dirname(__file__), "support", "startup")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [startup, os.environ.get("PYTHONPATH")]))

from homestretch.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Look for a static file when it is asked for. Otherwise every new test client would list them all.
SERVESTATIC_AUTOREFRESH, SERVESTATIC_ROOT = True, ASSETS  # noqa: F405
SERVESTATIC_USE_FINDERS = SERVESTATIC_USE_STATIC_ROOT = False
