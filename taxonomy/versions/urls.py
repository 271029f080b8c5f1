from django.urls import path

from taxonomy.versions import api as rest
from taxonomy.versions import code_views, views

VERSION = "taxonomies/<int:pk>/"
CODE = f"{VERSION}codes/<str:key>/"

pages = [
    path("taxonomies/", views.version_list, name="taxonomy-list"),
    path("taxonomies/start/", views.version_start, name="version-start"),
    path(VERSION, views.version_page, name="version"),
    path(f"{VERSION}figure/", views.version_figure, name="version-figure"),
    path(f"{VERSION}changes/", views.version_changes, name="version-changes"),
    path(f"{VERSION}codebook.<str:file_format>", views.version_file, name="version-file"),
    path(f"{VERSION}describe/", views.version_describe, name="version-describe"),
    path(f"{VERSION}publish/", views.version_publish, name="version-publish"),
    path(f"{VERSION}discard/", views.version_discard, name="version-discard"),
    path(f"{VERSION}new-code/", code_views.code_new, name="code-new"),
    path(CODE, code_views.code_page, name="code"),
    path(f"{CODE}merge/", code_views.code_merge, name="code-merge"),
    path(f"{CODE}split/", code_views.code_split, name="code-split"),
    path(f"{CODE}shift/", code_views.code_shift, name="code-shift"),
    path(f"{CODE}remove/", code_views.code_remove, name="code-remove"),
    path(f"{CODE}examples/", code_views.example_add, name="code-example-add"),
    path(f"{CODE}examples/<str:example>/remove/", code_views.example_remove, name="code-example-remove"),
]

api = [
    path("taxonomies/", rest.VersionList.as_view(), name="taxonomy-list"),
    path("taxonomies/import/", rest.VersionImport.as_view(), name="version-import"),
    path(VERSION, rest.VersionDetail.as_view(), name="version"),
    path(f"{VERSION}publish/", rest.VersionPublish.as_view(), name="version-publish"),
    path(f"{VERSION}changes/", rest.VersionChanges.as_view(), name="version-changes"),
    path(f"{VERSION}codebook.<str:file_format>", rest.VersionFile.as_view(), name="version-file"),
    path(f"{VERSION}codes/", rest.CodeCreate.as_view(), name="code-new"),
    path(CODE, rest.CodeDetail.as_view(), name="code"),
    path(f"{CODE}merge/", rest.CodeMerge.as_view(), name="code-merge"),
    path(f"{CODE}split/", rest.CodeSplit.as_view(), name="code-split"),
    path(f"{CODE}shift/", rest.CodeShift.as_view(), name="code-shift"),
    path(f"{CODE}cards/", rest.CodeCards.as_view(), name="code-cards"),
    path(f"{CODE}examples/", rest.ExampleCreate.as_view(), name="code-example-add"),
    path(f"{CODE}examples/<str:example>/", rest.ExampleDetail.as_view(), name="code-example"),
]
