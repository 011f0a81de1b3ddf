from django.urls import include, path

from homestretch import views
from homestretch.api import api

urlpatterns = [
    path("", views.front, name="front"),
    path("healthz", views.health, name="health"),
    path("api/v1/", api.urls),
    path("", include("live.urls")),
    path("", include("races.urls")),
]
