from django.urls import include, path

from stables.views import amending, crests, exports, horses, imports, rankings, records

club = [
    path("rankings/", rankings.rankings, name="rankings"),
    path("directory/", rankings.directory, name="directory"),
    path("imports/", imports.imports, name="imports"),
    path("imports/<int:pk>/", imports.batch, name="batch"),
    path("imports/<int:pk>/approve/", imports.approve, name="approve-batch"),
    path("imports/<int:pk>/undo/", imports.undo, name="undo-batch"),
    path("templates/<slug:kind>.<slug:file_format>", exports.template, name="sheet-template"),
    path("export/<slug:kind>.<slug:file_format>", exports.export, name="export"),
    path("crest/", crests.crest, name="crest"),
    path("crest/edit/", crests.edit, name="edit-crest"),
    path("seasons/new/", horses.open_season, name="open-season"),
    path("stables/new/", horses.edit_stable, name="new-stable"),
    path("stables/<int:pk>/edit/", horses.edit_stable, name="edit-stable"),
    path("stables/<int:pk>/<horse_or_rider:kind>s/", records.roster, name="roster"),
    path(
        "stables/<int:pk>/<horse_or_rider:kind>s/new/", horses.add_horse_or_rider, name="add-horse-or-rider"
    ),
    path("<subject:kind>s/<int:pk>/", records.subject, name="subject"),
    path("<subject:kind>s/<int:pk>/results/", records.performances, name="performances"),
    path("<subject:kind>s/<int:pk>/versus/", records.head_to_head, name="head-to-head"),
    path("<horse_or_rider:kind>s/<int:pk>/picture/", records.picture, name="picture"),
    path("<horse_or_rider:kind>s/<int:pk>/edit/", horses.edit_horse_or_rider, name="edit-horse-or-rider"),
    path("<horse_or_rider:kind>s/<int:pk>/retire/", horses.retire, name="retire"),
    path("<horse_or_rider:kind>s/<int:pk>/delete/", horses.delete, name="delete-horse-or-rider"),
    path("<horse_or_rider:kind>s/<int:pk>/offer/", horses.offer, name="offer"),
    path("<horse_or_rider:kind>s/<int:pk>/offer/answer/", horses.answer_offer, name="answer-offer"),
    path("<horse_or_rider:kind>s/<int:pk>/injuries/<int:injury_id>/heal/", horses.heal, name="heal"),
    path("horses/<int:pk>/results/new/", amending.result, name="add-result"),
    path("horses/<int:pk>/results/<int:result_id>/", amending.result, name="edit-result"),
    path("horses/<int:pk>/earlier/", amending.earlier_record, name="earlier-record"),
    path("horses/<int:pk>/merge/", amending.merge, name="merge"),
    path("horses/<int:pk>/bonus/", horses.decide_bonus, name="decide-bonus"),
]

urlpatterns = [path("c/<slug>/", include(club))]
