"""Fetches what a page or an API route names. What is missing and what is forbidden give the same answer."""

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404

from taxonomy.models import TaxonomyVersion
from taxonomy.versions.documents import FILE_FORMATS, codebook_file
from taxonomy.versions.queries import codebook_of, visible_versions
from workspace.models import Member
from workspace.web.downloads import download


def version_or_404(member: Member, pk: int, key: str | None = None) -> TaxonomyVersion:
    """With a key, the version must have that code."""
    versions = visible_versions(member)
    return get_object_or_404(versions if key is None else versions.filter(codes__key=key), pk=pk)


def version_download(version: TaxonomyVersion, file_format: str) -> HttpResponseBase:
    if file_format not in FILE_FORMATS:
        raise Http404
    return download(codebook_file(codebook_of(version), file_format, title=str(version)), f"{version}.{file_format}")
