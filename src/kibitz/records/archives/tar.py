import tarfile
from collections.abc import Iterator
from typing import Any, Self, cast

from kibitz.records.archives.parts import exactly
from kibitz.records.stream import Stream
from kibitz.records.text import file_name


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as cause:
            if "end of file" in str(cause):
                raise
            if "truncated" in str(cause) or "empty" in str(cause):
                raise EOFError from cause
            raise tarfile.ReadError(f"a tar header: {cause}") from cause


def members(stream: Stream) -> Iterator[Stream]:
    with tarfile.open(
        fileobj=cast(Any, stream), mode="r|", tarinfo=_StrictHeader, encoding="latin-1"
    ) as archive:
        while member := archive.next():
            # tarfile remembers every member, and a year of games has hundreds of thousands.
            cast(Any, archive).members.clear()
            if member.isfile():
                name = member.pax_headers.get("path") or file_name(member.name.encode("latin-1"))
                # Unlike extractfile's, this read hands over what it got before a cut.
                read = exactly(member.size, archive.fileobj.read)
                yield Stream(f"{stream.name}/{name.encode(errors='replace').decode()}", read)
    # A checksum of the compression around it is only tested at the very end.
    while stream.read(1 << 16):
        pass
