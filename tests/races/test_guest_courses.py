import pytest
from django.contrib.sessions.models import Session
from django.test import Client


@pytest.mark.django_db
def test_a_guests_saved_rules_outlast_their_session(client):
    form = {"kind": "rules", "faces": 20}
    client.post("/designer/race-day/", form | {"design": "save", "rules_name": "Big dice"})
    Session.objects.all().delete()
    assert "Big dice" in client.post("/designer/race-day/", form).text
    assert "Big dice" not in Client().post("/designer/race-day/", form).text
