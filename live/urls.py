from django.urls import include, path

from live.views import audit, link_preview, panel, replay, typed_dice, watch

game = [
    path("", watch.page, name="watch"),
    path("board/", watch.board, name="board"),
    path("overlay/", watch.stream, {"mode": "overlay"}, name="overlay"),
    path("screen/", watch.stream, {"mode": "screen"}, name="screen"),
    path("replay/", replay.replay, name="replay"),
    path("odds/", replay.swings, name="swings"),
    path("say/", panel.say, name="say"),
    path("share/", watch.share, name="share"),
    path("enter/", watch.enter, name="enter"),
    path("next/", watch.follow_next_game, name="follow-next-game"),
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

urlpatterns = [path("watch/<game:game_id>/", include(game))]
