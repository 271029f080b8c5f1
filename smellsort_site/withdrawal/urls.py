from django.urls import path

from smellsort_site.withdrawal import api as rest
from smellsort_site.withdrawal import views

pages = [path("sources/<int:pk>/withdraw/", views.source_withdraw, name="source-withdraw")]

api = [path("sources/<int:pk>/withdrawal/", rest.SourceWithdrawal.as_view(), name="source-withdraw")]
