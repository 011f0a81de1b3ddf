import os
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.utils.csp import CSP
from django.utils.functional import lazy

from homestretch import environment

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
DATA_FOLDER = environment.data_folder()
# Lazy, so that a command with no use for a key, such as `replay`, writes nothing.
SECRET_KEY = lazy(environment.secret_key, str)()
PUBLIC_URL = environment.public_url()
DISCORD_API = (os.environ.get("HOMESTRETCH_DISCORD_API") or "https://discord.com/api").rstrip("/")

ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(str(urlsplit(PUBLIC_URL).hostname))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# homestretch.middleware.https decides the scheme, the redirect and cookies' flag for each request. No header has this key.
SCHEME_KEY = "homestretch.scheme"
SECURE_PROXY_SSL_HEADER = (SCHEME_KEY, "https")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
if PUBLIC_URL.startswith("https:") and not PUBLIC_URL.endswith(".trycloudflare.com"):
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# HSTS for subdomains, and preloading, would bind sites that are not ours. They are the operator's to add.
# W008 asks for the redirect to https, which that middleware makes.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
# With no proxy, anyone could claim any address in X-Forwarded-For.
ALLAUTH_TRUSTED_PROXY_COUNT = environment.whole_number("HOMESTRETCH_PROXIES", 1 if PUBLIC_URL else 0)
GUEST_GAMES = environment.is_open("HOMESTRETCH_GUESTS")
GAMES_PER_HOUR = environment.whole_number("HOMESTRETCH_GAMES_PER_HOUR", 600)
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 2

INSTALLED_APPS = [
    "homestretch",
    "betting",
    "races",
    "busting",
    "chat",
    "stables",
    "live",
    "clubs",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "django_htmx",
    "ninja",
]

MIDDLEWARE = [
    "homestretch.middleware.caching.private_by_default",
    "homestretch.middleware.https.https_by_request",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "homestretch.middleware.receipts.ActOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "homestretch.middleware.refusals.RefusalMiddleware",
]

ROOT_URLCONF = "homestretch.urls"
ASGI_APPLICATION = "homestretch.asgi.application"
DATABASES = {"default": environment.database()}
CHANNEL_LAYERS = {"default": environment.channel_layer()}
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "clubs.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SERVER_KEY_COOKIE = "server_key"
SESSION_COOKIE_AGE = 90 * 24 * 3600
SIGNUP_OPEN = environment.is_open("HOMESTRETCH_SIGNUP")
# Roomy for a club on one Wi-Fi, and tight for guesses at one account. See clubs.sign_in for the keys.
ACCOUNT_RATE_LIMITS = {
    "signup": "60/m/ip,300/h/ip",
    "login": "120/m/ip",
    "login_failed": "30/m/ip,5/5m/key,20/h/key",
    "login_failed_anywhere": "100/h/key",
}
# In the database, so that every process counts the same attempts.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "attempts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
ACCOUNT_ADAPTER = "clubs.sign_in.Accounts"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
SOCIALACCOUNT_QUERY_EMAIL = False
SOCIALACCOUNT_PROVIDERS = {}
if discord_id := os.environ.get("DISCORD_CLIENT_ID"):
    discord = {"client_id": discord_id, "secret": os.environ.get("DISCORD_CLIENT_SECRET", "")}
    SOCIALACCOUNT_PROVIDERS["discord"] = {"APPS": [discord], "SCOPE": ["identify"]}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "clubs.pages.club_context",
                "homestretch.sharing.owner.context",
            ],
            "builtins": [
                "django.templatetags.static",
                "stables.templatetags.racing",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]
FORM_RENDERER = "homestretch.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {"staticfiles": {"BACKEND": "homestretch.assets.files.Fingerprinted"}}

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "form-action": [CSP.SELF, *(["https://discord.com"] if discord_id else [])],
    "frame-ancestors": [CSP.NONE],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # The hub and the health check report an outage once. These libraries would report it every second.
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "channels_redis": {"level": "CRITICAL"},
        "psycopg.pool": {"level": "ERROR"},
    },
}
