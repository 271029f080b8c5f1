from django.urls import path

from annotator.lineage import api as rest
from annotator.lineage import views

pages = [path("taxonomies/lineage/", views.lineage, name="lineage")]

api = [path("rounds/<int:pk>/lineage/", rest.LineageDetail.as_view(), name="lineage")]
