from django.urls import path

from taxonomy.decks import api as rest
from taxonomy.decks import card_api, card_views, views

pages = [
    path("card-sorts/new/", views.deck_create, name="deck-create"),
    path("card-sorts/preview-cards/", card_views.card_preview, name="card-preview"),
    path("card-sorts/<int:pk>/settings/", views.deck_settings, name="deck-settings"),
    path("card-sorts/<int:pk>/delete/", views.deck_delete, name="deck-delete"),
    path("card-sorts/<int:pk>/cards/", card_views.card_list, name="card-list"),
    path("card-sorts/<int:pk>/cards/add/", card_views.card_add, name="card-add"),
    path("card-sorts/<int:pk>/cards/<int:number>/", card_views.card_page, name="card"),
    path("card-sorts/<int:pk>/cards/<int:number>/context/", card_views.card_context, name="card-context"),
    path("card-sorts/iterations/<int:pk>/end/", views.iteration_end, name="iteration-end"),
]

api = [
    path("decks/", rest.DeckList.as_view(), name="deck-list"),
    path("decks/<int:pk>/", rest.DeckDetail.as_view(), name="deck"),
    path("decks/<int:pk>/iterations/", rest.IterationCreate.as_view(), name="iteration-create"),
    path("decks/<int:pk>/cards/", card_api.CardList.as_view(), name="card-list"),
    path("decks/<int:pk>/cards/<int:number>/", card_api.CardDetail.as_view(), name="card"),
    path("decks/<int:pk>/cards/<int:number>/alike/", card_api.CardsAlike.as_view(), name="card-alike"),
    path("iterations/<int:pk>/end/", rest.IterationEnd.as_view(), name="iteration-end"),
]
