from django.urls import path

from chat import views

urlpatterns = [
    path("watch/<game:game_id>/copy/<slug:style>/", views.copy, name="copy-round"),
    path("c/<slug>/discord/", views.webhook, name="discord"),
    path("c/<slug>/discord/test/", views.send_test, name="discord-test"),
    path("c/<slug>/discord/remove/", views.remove, name="discord-remove"),
]
