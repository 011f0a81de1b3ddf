from django.urls import include, path

from live.views import audit, hosting, link_preview, panel, replay, typed_dice, watch

screens = [
    path("board/", watch.board),
    path("overlay/", watch.stream, {"mode": "overlay"}),
    path("screen/", watch.stream, {"mode": "screen"}),
    path("frame/", watch.framed, {"mode": "frame"}),
    path("share/", watch.share),
]

room = [
    path("", watch.page, name="room"),
    *screens,
    path("settings/", hosting.configure, name="room-settings"),
    path("players/<int:player_id>/rename/", hosting.rename, name="rename-player"),
    path("players/<int:player_id>/remove/", hosting.remove, name="remove-player"),
]

game = [
    path("", watch.page, name="watch"),
    *screens,
    path("replay/", replay.replay, name="replay"),
    path("odds/", replay.swings, name="swings"),
    path("say/", panel.say, name="say"),
    path("enter/", watch.enter, name="enter"),
    path("next/", watch.onward),
    path("runner/<int:post>/", audit.workings, name="workings"),
    path("dice/", audit.check_dice, name="check-dice"),
    path("record.json", audit.download_record, name="download-record"),
    path("picture.png", link_preview.picture, name="picture"),
    path("panel/", panel.show, name="panel"),
    path("links/", panel.links, name="links"),
    path("advance/", panel.advance, name="advance"),
    path("answer/", panel.answer, name="answer"),
    path("read-dice/", typed_dice.preview, name="read-dice"),
    path("typed-dice/", typed_dice.earlier, name="typed-dice"),
    path("correct/", panel.correct, name="correct"),
    path("speakers/forget/", panel.forget_speakers, name="forget-speakers"),
    path("undo/", panel.undo, name="undo"),
    path("intervene/", panel.intervene, name="intervene"),
    path("abandon/", panel.abandon, name="abandon"),
    path("again/", panel.run_again, name="run-again"),
    path("pace/", panel.set_pace, name="pace"),
    path("everyone-rolls/", panel.let_everyone_roll, name="everyone-rolls"),
    path("time-limit/", panel.limit_choices, name="time-limit"),
]

urlpatterns = [
    path("watch/<game:game_id>/", include(game)),
    path("room/<game:room_id>/", include(room)),
    # A card's link, as version 0.1.0 handed it out.
    path("follow/<game:room_id>/", watch.page),
    path("follow/<game:room_id>/overlay/", watch.stream, {"mode": "overlay"}),
    path("follow/<game:room_id>/screen/", watch.stream, {"mode": "screen"}),
    path("go/", hosting.go, name="go"),
]
