"""A seeded sample, drawn while reading. Each row gets a random key, so the size of the blocks does not matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.labels import recode
from wekalike.core.numerics.arrays import Floats, SparseRows


def sampled(blocks: Iterator[Dataset], size: str, seed: int, *, whole: bool) -> Iterator[Dataset]:
    """`size` is a count, or a percentage, which is each row's chance. Rows keep their order."""
    blocks = _numbered(blocks)
    random = np.random.default_rng(seed % 2**64)
    if size.endswith("%"):
        drawn = (_compact(block.take(random.random(len(block)) < float(size[:-1]) / 100)) for block in blocks)
        yield from [join_blocks(list(drawn))] if whole else drawn
        return
    held: list[Dataset] = []
    keys: Floats = np.empty(0)
    count, threshold = int(size), 1.0
    for block in blocks:
        block_keys = random.random(len(block))
        held.append(_compact(block.take(block_keys < threshold)))
        keys = np.append(keys, block_keys[block_keys < threshold])
        if len(keys) > 2 * count:
            held, keys = _lowest(held, keys, count)
            threshold = keys.max()
    yield _lowest(held, keys, count)[0][0]


def _numbered(blocks: Iterator[Dataset]) -> Iterator[Dataset]:
    before = 0
    for block in blocks:
        yield replace(block, sampled_rows=block.row_numbers(before) - 1)
        before += len(block)


def _lowest(held: list[Dataset], keys: Floats, count: int) -> tuple[list[Dataset], Floats]:
    rows = np.sort(np.argsort(keys, kind="stable")[:count])
    return [_compact(join_blocks(held).take(rows))], keys[rows]


def _compact(data: Dataset) -> Dataset:
    """Without the texts of the rows that were passed over."""
    changes = {}
    for index, attribute in enumerate(data.attributes):
        if attribute.is_string:
            codes = data.column(index)
            used = np.unique(codes[~np.isnan(codes)])
            labels = tuple(attribute.labels[int(code)] for code in used)
            positions = np.where(np.isnan(codes), np.nan, np.searchsorted(used, codes))
            changes[index] = replace(attribute, labels=labels), positions
    return data.with_columns(changes)


def join_blocks(blocks: Sequence[Dataset]) -> Dataset:
    """The blocks of one table, end to end. Labels that differ between them are merged."""
    first = blocks[0]
    merged = {
        index: {label: code for code, label in enumerate(_all_labels(blocks, index))}
        for index, attribute in enumerate(first.attributes)
        if any(block.attributes[index].labels != attribute.labels for block in blocks)
    }
    attributes = {index: replace(first.attributes[index], labels=tuple(codes)) for index, codes in merged.items()}
    blocks = [
        block.with_columns(
            {
                i: (attributes[i], recode(block.column(i), [codes[label] for label in block.attributes[i].labels]))
                for i, codes in merged.items()
            }
        )
        for block in blocks
    ]
    weights = np.concatenate([block.weights for block in blocks])
    places = [block.sampled_rows for block in blocks if block.sampled_rows is not None]
    sampled_rows = np.concatenate(places) if places else None
    if isinstance(first.cells, SparseRows):
        parts = [SparseRows.of(b.cells) for b in blocks]
        return Dataset(blocks[0].header, SparseRows.stack(parts), weights, sampled_rows)
    return Dataset(blocks[0].header, np.concatenate([block.matrix() for block in blocks]), weights, sampled_rows)


def _all_labels(blocks: Sequence[Dataset], index: int) -> dict[str, None]:
    return dict.fromkeys(label for block in blocks for label in block.attributes[index].labels)
