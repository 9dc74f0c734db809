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


def check(shard: pq.ParquetFile, name: str) -> None:
    """No checksum covers the footer, where a flipped bit could drop a column or games."""
    version = (shard.schema_arrow.metadata or {}).get(_VERSION_KEY, b"")
    if version.isdigit() and int(version) > DATASET_VERSION:
        raise KibitzError(f"{name} is a dataset from a newer kibitz. Upgrade kibitz to read it.")
    if version != str(DATASET_VERSION).encode() or not shard.schema_arrow.equals(SCHEMA):
        raise ValueError("its footer does not describe a dataset")
    groups = map(shard.metadata.row_group, range(shard.num_row_groups))
    if sum(group.num_rows for group in groups) != shard.metadata.num_rows:
        raise ValueError("its counts of games disagree")


def read(stream: Stream) -> Iterator[Item]:
    with seekable(stream) as file:
        try:
            shard = pq.ParquetFile(file, page_checksum_verification=True)
            if _VERSION_KEY not in (shard.schema_arrow.metadata or {}):
                stream.damage = "a Parquet file, but not one that kibitz prepared"
                return
            check(shard, stream.name)
            for group in range(shard.num_row_groups):
                yield Rows(shard.read_row_group(group, use_threads=False).cast(SCHEMA))
        except (pa.ArrowException, OSError, ValueError) as cause:
            stream.damage = describe_damage(cause)
