from django.urls import path

from detectors.crosstab import views
from detectors.crosstab.api import CrosstabApi, CrosstabCell

# The pages lie under Prevalence, which is their entry in the side bar.
pages = [
    path("prevalence/crosstab/", views.crosstab, name="crosstab"),
    path("prevalence/crosstab/turns/", views.crosstab_cell, name="crosstab-cell"),
]
api = [
    path("crosstab/", CrosstabApi.as_view(), name="crosstab"),
    path("crosstab/turns/", CrosstabCell.as_view(), name="crosstab-cell"),
]
