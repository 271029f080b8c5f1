from django.urls import path

from annotator.explore import api as rest
from annotator.explore import views

pages = [
    path("conversations/<int:pk>/notes/", views.note_create, name="turn-note-create"),
    path("notes/<int:pk>/delete/", views.note_delete, name="turn-note-delete"),
    path("notes/<int:pk>/card/", views.note_card, name="turn-note-card"),
    path("dumps/<str:what>.jsonl", views.dump, name="dump"),
]

api = [
    path("conversations/<int:pk>/notes/", rest.NoteCreate.as_view(), name="turn-note-create"),
    path("notes/<int:pk>/", rest.NoteDetail.as_view(), name="turn-note"),
    path("notes/<int:pk>/card/", rest.NoteCard.as_view(), name="turn-note-card"),
    path("taxonomies/<int:pk>/codes/<str:key>/turns/", rest.CodeTurns.as_view(), name="code-turns"),
    path("dumps/<str:what>/", rest.Dump.as_view(), name="dump"),
]
