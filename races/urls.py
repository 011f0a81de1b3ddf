from django.urls import include, path

from races.views import cards, chart, designer, house_rules, joining, newcomer, quick, race
from races.views.runner_picture import runner_picture

club = [
    path("house-rules/", house_rules.edit, name="house-rules"),
    path("cards/", cards.cards, name="cards"),
    path("cards/new/", cards.edit, name="new-card"),
    path("cards/<int:pk>/", cards.card, name="card"),
    path("cards/<int:pk>/edit/", cards.edit, name="edit-card"),
    path("cards/<int:pk>/entries/", cards.toggle_entries, name="toggle-entries"),
    path("cards/<int:pk>/accept/", cards.accept, name="accept-on-card"),
    path("cards/<int:pk>/fill/", cards.fill, name="fill-card"),
    path("cards/<int:pk>/clock/", cards.switch, name="switch-card"),
    path("cards/<int:pk>/copy/", cards.copy, name="copy-card"),
    path("cards/<int:pk>/delete/", cards.delete, name="delete-card"),
    path("cards/<int:pk>/add/<slug:system>/", race.add, name="add-race"),
    path("races/<int:pk>/", race.show, name="race"),
    path("races/<int:pk>/edit/", race.edit, name="edit-race"),
    path("races/<int:pk>/delete/", race.delete, name="delete-race"),
    path("races/<int:pk>/earlier/", race.move_up, name="move-race-up"),
    path("races/<int:pk>/candidates/", race.candidates, name="candidates"),
    path("races/<int:pk>/enter/", race.enter, name="enter-horse"),
    path("races/<int:pk>/accept/", race.accept, name="accept-entries"),
    path("races/<int:pk>/entries/<int:entry_id>/withdraw/", race.withdraw, name="withdraw-entry"),
    path("races/<int:pk>/entries/<int:entry_id>/scratch/", race.scratch, name="scratch-entry"),
    path("races/<int:pk>/draw/", race.draw, name="draw-posts"),
    path("races/<int:pk>/posts/", race.posts, name="set-posts"),
    path("races/<int:pk>/fill/", race.fill, name="fill-field"),
    path("races/<int:pk>/start/", race.start, name="start-race"),
    path("races/<int:pk>/reopen/", race.reopen, name="reopen-race"),
    path("races/<int:pk>/void/", race.void, name="void-race"),
]

urlpatterns = [
    path("c/<slug>/", include(club)),
    path("designer/<slug:key>/", designer.designer, name="designer"),
    path("designer/<slug:key>/advice/", designer.advice, name="advice"),
    path("room/<game:room_id>/join/", joining.join, name="join-room"),
    path("room/<game:room_id>/limits/<slug:system>/", joining.limits, name="stat-limits"),
    path("room/<game:room_id>/next/", quick.next_race, name="next-race"),
    path("room/<game:room_id>/horse/", newcomer.first_horse, name="first-horse"),
    path("quick/", quick.start, name="quick-race"),
    path("quick/sample/", quick.sample, name="sample-race"),
    path("watch/<game:game_id>/chart/", chart.result_chart, name="result-chart"),
    path("watch/<game:game_id>/runner/<int:post>/picture/", runner_picture, name="runner-picture"),
    path("watch/<game:game_id>/field/", quick.field, name="quick-field"),
    path("watch/<game:game_id>/field/add/", quick.add, name="quick-add"),
    path("watch/<game:game_id>/field/rival/", quick.add_rival, name="add-rival"),
    path("watch/<game:game_id>/field/scratch/", quick.scratch, name="quick-scratch"),
]
