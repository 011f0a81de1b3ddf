from django.urls import path

from races.views import quick

urlpatterns = [
    path("quick/", quick.start, name="quick-race"),
    path("quick/sample/", quick.sample, name="sample-race"),
    path("watch/<game:game_id>/field/", quick.field, name="quick-field"),
    path("watch/<game:game_id>/field/add/", quick.add, name="quick-add"),
    path("watch/<game:game_id>/field/scratch/", quick.scratch, name="quick-scratch"),
]
