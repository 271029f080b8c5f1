from django.urls import path

from taxonomy.board import api as rest
from taxonomy.board import deck_views, views

pages = [
    path("card-sorts/", deck_views.deck_list, name="deck-list"),
    path("card-sorts/preview-sorts/", deck_views.sort_preview, name="sort-preview"),
    path("card-sorts/<int:pk>/", deck_views.deck_page, name="deck"),
    path("card-sorts/<int:pk>/next-iteration/", deck_views.iteration_create, name="iteration-create"),
    path("card-sorts/iterations/<int:pk>/import/", deck_views.sort_import, name="sort-import"),
    path("card-sorts/iterations/<int:pk>/import/delete/", deck_views.sort_import_delete, name="sort-import-delete"),
    path("card-sorts/iterations/<int:pk>/start/", views.sort_start, name="sort-start"),
    path("card-sorts/iterations/<int:pk>/decline/", views.sort_decline, name="sort-decline"),
    path("card-sorts/sorts/<int:pk>/", views.sort_board, name="sort"),
    path("card-sorts/sorts/<int:pk>/submit/", views.sort_submit, name="sort-submit"),
    path("card-sorts/iterations/<int:pk>/model-sort/", deck_views.model_sort_create, name="model-sort"),
]

api = [
    path("iterations/<int:pk>/model-sort/", rest.ModelSort.as_view(), name="model-sort"),
    path("iterations/<int:pk>/import/", rest.SortImport.as_view(), name="sort-import"),
    path("iterations/<int:pk>/start/", rest.SortStart.as_view(), name="sort-start"),
    path("iterations/<int:pk>/decline/", rest.SortDecline.as_view(), name="sort-decline"),
    path("iterations/<int:pk>/progress/", rest.SortProgress.as_view(), name="sort-progress"),
    path("sorts/", rest.OwnSortList.as_view(), name="sort-list"),
    path("sorts/<int:pk>/", rest.SortBoard.as_view(), name="sort"),
    path("sorts/<int:pk>/submit/", rest.SortSubmit.as_view(), name="sort-submit"),
]
