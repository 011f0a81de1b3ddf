from django.urls import include, path

from api.urls import api
from homestretch import admin
from homestretch.views import deleting, health, homes, lobby, rules, sharing, walkthroughs
from races.views import horse_entries

urlpatterns = [
    path("", homes.front, name="front"),
    path("lobby/", lobby.lobby, name="lobby"),
    path("home/", homes.home, name="home"),
    path("clubs/new/", homes.found_club, name="found-club"),
    path("c/<slug>/", homes.club_home, name="club"),
    path("c/<slug>/settings/", homes.club_settings, name="club-settings"),
    path("c/<slug>/delete/", deleting.club, name="delete-club"),
    path("c/<slug>/horses/<int:pk>/enter/<int:race_id>/", horse_entries.enter, name="enter-from-horse"),
    path(
        "c/<slug>/horses/<int:pk>/withdraw/<int:race_id>/", horse_entries.withdraw, name="withdraw-from-horse"
    ),
    path("accounts/delete/", deleting.account, name="delete-account"),
    path("help/", walkthroughs.index, name="help"),
    path("help/<slug:slug>/", walkthroughs.page, name="help-page"),
    path("rules/", rules.index, name="rules"),
    path("rules/<slug:slug>/", rules.page, name="rules-page"),
    path("sharing/", sharing.page, name="sharing"),
    path("sharing/box/", sharing.box, name="sharing-box"),
    path("sharing/address/", sharing.address, name="sharing-address"),
    path("sharing/qr/", sharing.qr, name="sharing-qr"),
    path("healthz", health.health, name="health"),
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls),
    path("", include("live.urls")),
    path("", include("betting.urls")),
    path("", include("chat.urls")),
    path("", include("races.urls")),
    path("", include("busting.urls")),
    path("", include("stables.urls")),
    path("", include("clubs.urls")),
]
