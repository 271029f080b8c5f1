from django.urls import path

from taxonomy.board import api as rest
from taxonomy.board import views

pages = [
    path("card-sorts/iterations/<int:pk>/start/", views.sort_start, name="sort-start"),
    path("card-sorts/iterations/<int:pk>/decline/", views.sort_decline, name="sort-decline"),
    path("card-sorts/sorts/<int:pk>/", views.sort_board, name="sort"),
    path("card-sorts/sorts/<int:pk>/submit/", views.sort_submit, name="sort-submit"),
]

api = [
    path("iterations/<int:pk>/start/", rest.SortStart.as_view(), name="sort-start"),
    path("iterations/<int:pk>/decline/", rest.SortDecline.as_view(), name="sort-decline"),
    path("iterations/<int:pk>/progress/", rest.SortProgress.as_view(), name="sort-progress"),
    path("sorts/", rest.OwnSortList.as_view(), name="sort-list"),
    path("sorts/<int:pk>/", rest.SortBoard.as_view(), name="sort"),
    path("sorts/<int:pk>/submit/", rest.SortSubmit.as_view(), name="sort-submit"),
]
