from django.urls import path

from corpus.releases import api as rest
from corpus.releases import views

pages = [
    path("releases/", views.release_list, name="release-list"),
    path("releases/new/", views.release_create, name="release-create"),
    path("releases/<int:pk>/", views.release_page, name="release"),
    path("releases/<int:pk>/<str:edition>.zip", views.release_archive, name="release-archive"),
    path("releases/<int:pk>/methods.html", views.release_report, name="release-report"),
]

api = [
    path("releases/", rest.ReleaseList.as_view(), name="release-list"),
    path("releases/preview/", rest.ReleasePreview.as_view(), name="release-preview"),
    path("releases/<int:pk>/", rest.ReleaseDetail.as_view(), name="release"),
    path("releases/<int:pk>/pack/", rest.ReleasePack.as_view(), name="release-pack"),
    path("releases/<int:pk>/<str:edition>.zip", rest.ReleaseDownload.as_view(), name="release-archive"),
    path("releases/<int:pk>/methods.html", rest.ReleaseReport.as_view(), name="release-report"),
]
