from django.urls import include, path

from betting.views import club, slip

room = [
    path("betting/", slip.switch, name="switch-betting"),
    path("slip/", slip.show, name="slip"),
    path("bets/", slip.place, name="place-bet"),
    path("bets/take-back/", slip.take_back, name="take-bet-back"),
    path("ledger/", slip.ledger, name="own-ledger"),
]

urlpatterns = [
    path("room/<game:room_id>/", include(room)),
    path("c/<slug>/betting/", club.bettors, name="bettors"),
    path("c/<slug>/betting/adjust/", club.adjust, name="adjust-balance"),
]
