"""Zip files made in memory."""

import zipfile
from collections.abc import Mapping
from io import BytesIO


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """A zip with no dates in it, so that the same files give the same bytes."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
