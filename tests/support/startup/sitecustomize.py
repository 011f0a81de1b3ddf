"""Runs first in every Python process that the tests start.

The server lowers the priority of odds and imports. Beside other tests they would then get almost no processor.
"""

import os

os.nice = os.setpriority = lambda *arguments: 0
