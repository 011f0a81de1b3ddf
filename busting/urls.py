from django.urls import include, path

from busting.views import corral, horseplay, rides

club = [
    path("corral/", corral.corral, name="corral"),
    path("corral/new/", corral.add, name="add-bronc"),
    path("corral/time/", corral.pass_time, name="pass-time"),
    path("rides/<game:game_id>/void/", corral.void, name="void-ride"),
    path("horses/<int:pk>/attempts/", corral.attempts, name="attempts"),
    path("horses/<int:pk>/mount/", corral.mount, name="mount"),
    path("horses/<int:pk>/price/", corral.set_price, name="set-price"),
    path("horses/<int:pk>/reveal/", corral.reveal, name="reveal-bronc"),
    path("horses/<int:pk>/horseplay/", horseplay.for_horse, name="horse-horseplay"),
    path("horses/<int:pk>/fetch/", horseplay.fetch, name="fetch-horse"),
    path("horses/<int:pk>/injure/", horseplay.injure, name="injure-horse"),
]

urlpatterns = [
    path("c/<slug>/", include(club)),
    path("ride/", rides.quick, name="quick-ride"),
    path("room/<game:room_id>/ride/", rides.quick, name="next-ride"),
    path("horseplay/", horseplay.standalone, name="horseplay"),
    path("watch/<game:game_id>/rest/", rides.rest, name="rest"),
    path("watch/<game:game_id>/close/", rides.close, name="close-ride"),
    path("watch/<game:game_id>/reveal/", rides.reveal, name="reveal"),
]
