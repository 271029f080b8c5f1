import mimetypes
import re
from collections.abc import Iterable

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

# Figures style themselves inline. Nothing that is downloaded may run script.
FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def download(content: bytes | str | Iterable[bytes], filename: str) -> HttpResponseBase:
    """A file to save, streamed when it comes in pieces. An SVG also shows in an `<img>`."""
    safe_name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", filename)
    headers = {
        "Content-Type": mimetypes.guess_type(safe_name)[0] or "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, safe_name),
        "Content-Security-Policy": FILE_POLICY,
    }
    if isinstance(content, bytes | str):
        return HttpResponse(content, headers=headers)
    return StreamingHttpResponse(content, headers=headers)
