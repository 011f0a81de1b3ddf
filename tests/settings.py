import atexit
import os
import shutil
import tempfile

os.environ["HOMESTRETCH_DATA"] = tempfile.mkdtemp(prefix="homestretch-tests-")
atexit.register(shutil.rmtree, os.environ["HOMESTRETCH_DATA"], ignore_errors=True)

from homestretch.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
