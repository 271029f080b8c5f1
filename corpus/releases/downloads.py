from collections.abc import Iterator

from django.http import Http404, HttpResponseBase

from corpus.contents.disclosure import Disclosure
from corpus.models import Edition, Release
from corpus.report.documents import report_files
from smellsort.errors import RefusedError
from workspace.web.downloads import download


def archive_download(release: Release, edition: str) -> HttpResponseBase:
    if edition not in Edition.values:
        raise Http404
    archive = release.archives.filter(edition=edition).first()
    if archive is None:
        raise RefusedError("This release's files have not been written yet. Ask for them on its page.")
    file = archive.file.open("rb")

    def chunks() -> Iterator[bytes]:
        with file:
            yield from file.chunks()

    response = download(chunks(), f"{release}-{edition}.zip")
    response["Content-Length"] = archive.size
    return response


def report_download(release: Release) -> HttpResponseBase:
    report = dict(report_files(Disclosure(release, Edition.INTERNAL)))["report.html"]
    return download(report, f"{release}-methods.html")
