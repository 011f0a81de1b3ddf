"""Import-linter sees imports, and a model can be saved without one. This watches the database itself."""

import re
import sys

WRITE = re.compile(
    r'(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(?:betting|busting|clubs|live|races|stables)_'
)
CALLER = re.compile(r"api\.|\w+\.(?:views|forms|templatetags|admin|management|selectors)\b")
SERVICE = re.compile(r"\w+\.services\b")
# Signing up and in are allauth's and Django's writes, and a restore fills whole tables.
EXEMPT = re.compile(r"allauth\.|django\.contrib\.auth\b|django\.db\.migrations\.|homestretch\.backup\.")


def only_through_services(execute, sql, *rest):
    """Fails a write if, looking outwards from it, a view, a form, the API or a command comes before any service."""
    frame = sys._getframe() if WRITE.match(sql) else None
    while frame and (frame := frame.f_back):
        module = frame.f_globals.get("__name__", "")
        if SERVICE.match(module) or EXEMPT.match(module):
            break
        assert not CALLER.match(module), f"{module} writes without a service: {sql[:80]}"
    return execute(sql, *rest)
