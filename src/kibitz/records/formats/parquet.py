"""A dataset's shards, read as records."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from kibitz.errors import KibitzError
from kibitz.records.archives.parts import seekable
from kibitz.records.items import Item, Rows
from kibitz.records.stream import Stream, describe_damage
from kibitz.records.table import SCHEMA

DATASET_VERSION = 1
_VERSION_KEY = b"kibitz_dataset_version"
SHARD_SCHEMA = SCHEMA.with_metadata({_VERSION_KEY: str(DATASET_VERSION)})


def recognises(stream: Stream) -> bool:
    return stream.peek(4) == b"PAR1"


def check_version(schema: pa.Schema, name: str) -> None:
    version = (schema.metadata or {}).get(_VERSION_KEY, b"").decode(errors="replace")
    if version != str(DATASET_VERSION):
        raise KibitzError(f"{name} is a dataset from a newer kibitz. Upgrade kibitz to read it.")


def read(stream: Stream) -> Iterator[Item]:
    with seekable(stream) as file:
        try:
            shard = pq.ParquetFile(file, page_checksum_verification=True)
            if _VERSION_KEY not in (shard.schema_arrow.metadata or {}):
                stream.damage = "a Parquet file, but not one that kibitz prepared"
                return
            check_version(shard.schema_arrow, stream.name)
            for group in range(shard.num_row_groups):
                yield Rows(shard.read_row_group(group, use_threads=False).cast(SCHEMA))
        except (pa.ArrowException, OSError, ValueError) as cause:
            stream.damage = describe_damage(cause)
