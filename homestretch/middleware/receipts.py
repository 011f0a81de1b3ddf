"""Every form acts once. The same form, sent again from the same page, gets the first answer and does nothing.

A page is known by the `intent` that its script adds, or with no script by its CSRF token, which Django masks anew for
each page. An answer may hold a sign-in cookie or a new token, so it is kept under a key that only its request gives.
"""

import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import Error, IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac

from homestretch.middleware.refusals import unavailable
from homestretch.models import Receipt
from live.errors import outage

KEPT_FOR = timedelta(hours=1)
WAIT_SECONDS = 8
UNFINISHED = (
    "That has been sent already, and there is no answer yet. Look in a moment to see whether it was done."
)


class Intent:
    def __init__(self, *facts: object) -> None:
        secret = salted_hmac("receipt", json.dumps(facts), algorithm="sha512").digest()
        self.key, self.cipher = secret[:32].hex(), Fernet(urlsafe_b64encode(secret[32:]))
        self.receipt = Receipt.objects.filter(key=self.key)

    @classmethod
    def of(cls, request: HttpRequest) -> "Intent | None":
        fields = dict(request.POST.lists())
        token = fields.pop("csrfmiddlewaretoken", [request.headers.get("X-CSRFToken", "")])[-1]
        # A program that sends the cookie's own value as the token has no page, and each request is meant.
        from_page = token != request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        if not (page := fields.get("intent") or (token if from_page else None)):
            return None
        cookies = [
            request.COOKIES.get(name) for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
        ]
        files = [
            (name, upload.name, upload.size) for name, uploads in request.FILES.lists() for upload in uploads
        ]
        return cls(page, cookies, request.get_full_path(), sorted(fields.items()), files)

    def claim(self) -> bool:
        try:
            with transaction.atomic():
                Receipt.objects.create(key=self.key)
        except IntegrityError:
            return False
        return True

    def keep(self, response: HttpResponse) -> None:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        answer = [response.status_code, dict(response.headers), cookies, response.text]
        self.receipt.update(answer=self.cipher.encrypt(json.dumps(answer).encode()))

    def first_answer(self) -> HttpResponse | None:
        if not (kept := self.receipt.values_list("answer", flat=True).first()):
            return None
        status, headers, cookies, text = json.loads(self.cipher.decrypt(bytes(kept)))
        response = HttpResponse(text, status=status, headers=headers)
        for cookie in cookies:
            response.cookies.load(cookie)
        return response


class ActOnceMiddleware:
    """It stands after the CSRF check, and outside all that sets a cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if intent := getattr(request, "claimed_intent", None):
            with suppress(Error):  # The view's own answer is the truth, even if it cannot be kept.
                if isinstance(response, HttpResponse) and response.status_code < 400:
                    intent.keep(response)
                else:
                    intent.receipt.delete()
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: object
    ) -> HttpResponse | None:
        if (
            request.method != "POST"
            or getattr(view, "needs_no_receipt", False)
            or getattr(view, "csrf_exempt", False)
        ):
            return None
        if not (intent := Intent.of(request)):
            return None
        deadline = time.monotonic() + WAIT_SECONDS
        try:
            while not intent.claim():
                if answer := intent.first_answer():
                    return answer
                if time.monotonic() > deadline:
                    return unavailable(request, UNFINISHED)
                time.sleep(0.05)
        except Error as error:
            if cause := outage(error):
                return unavailable(request, cause)
            raise
        request.claimed_intent = intent  # type: ignore[attr-defined]
        return None


def forget_old() -> None:
    Receipt.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
