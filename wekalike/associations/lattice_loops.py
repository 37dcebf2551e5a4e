# mypy: ignore-errors
"""Walks over a lattice of itemsets: to candidates one item longer, to the items of a set, and to closed sets."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)

NO_ECHO = cython.declare(cython.int, -1)
NOT_CLOSED = cython.declare(cython.int, -2)


def join(
    last: cython.const[cython.int][::1],
    subsets: cython.const[cython.int][:, ::1],
    counts: cython.const[cython.longlong][::1],
    redundant: cython.const[cython.uchar][::1],
    barren: cython.const[cython.uchar][::1],
    family_starts: cython.const[cython.longlong][::1],
    first: Size,
    end: Size,
    room: Size,
) -> tuple:
    """Extend each set from `first` to `end` by the last item of each later set with the same prefix.

    Barren sets take no part. Gives the subsets of the candidates whose subsets are all frequent, the least count
    among those subsets, and whether any of them is redundant.
    """
    size: Size = subsets.shape[1]
    results = np.empty((room + 1, size + 1), np.int32), np.empty(room, np.int64), np.empty(room, np.uint8)
    out: cython.int[:, ::1] = results[0]
    bounds: cython.longlong[::1] = results[1]
    inherits: cython.uchar[::1] = results[2]
    cursors: cython.longlong[::1] = np.empty(size, np.int64)
    ends: cython.longlong[::1] = np.empty(size, np.int64)
    found: Size = 0
    left: Size
    right: Size
    position: Size
    with cython.nogil:
        for left in range(first, end):
            if barren[left]:
                continue
            for position in range(size):
                cursors[position] = family_starts[subsets[left, position]]
                ends[position] = family_starts[subsets[left, position] + 1]
            for right in range(left + 1, ends[size - 1]):
                if barren[right]:
                    continue
                bound: cython.longlong = min(counts[left], counts[right])
                inherited: cython.uchar = redundant[left] | redundant[right]
                for position in range(size - 1):
                    at: Size = cursors[position]
                    while at < ends[position] and last[at] < last[right]:
                        at += 1
                    cursors[position] = at
                    if at == ends[position] or last[at] != last[right]:
                        break
                    out[found, position] = at
                    bound = min(bound, counts[at])
                    inherited |= redundant[at]
                else:
                    out[found, size - 1], out[found, size] = right, left
                    bounds[found], inherits[found] = bound, inherited
                    found += 1
    return results[0][:found], results[1][:found], results[2][:found].view(bool)


def list_members(
    subsets: cython.const[cython.int][:, ::1],
    last: cython.const[cython.int][::1],
    nodes: cython.longlong[::1],
    out: cython.int[:, ::1],
) -> None:
    """Write each set's last item in its place in `out`, and step `nodes` back to their prefixes."""
    position: Size = subsets.shape[1] - 1
    i: Size
    with cython.nogil:
        for i in range(nodes.shape[0]):
            out[i, position] = last[nodes[i]]
            nodes[i] = subsets[nodes[i], position]


@cython.final
@cython.cclass
class ClosureTree:
    """A condensed lattice as a tree of prefixes. Node 0 is the empty set, and the children of a node lie together.

    A child in as many rows as its parent is a leaf, whose item the parent implies. Any other node stands for its
    own items and all that it and its ancestors imply. That set is closed unless it also implies an item that was
    passed over on the way down. So each node carries echoes: for each such item, the node that has the same rows as
    the set with that item added, if that is frequent. This is the prefix test of LCM (Uno, Asai, Uchida and
    Arimura, 2004), made on counts alone.
    """

    last: cython.const[cython.int][::1]
    parents: cython.const[cython.int][::1]
    counts: cython.const[cython.longlong][::1]
    child_starts: cython.int[::1]
    implied: cython.int[::1]  # the first leaf in a node's list of implied items, or a leaf's next one. 0 ends a list
    first_echoes: cython.int[::1]
    echoes: cython.int[:, ::1]  # a stack of linked lists: the echo's node, and the next echo
    echo_count: Size
    child_with: cython.int[::1]  # by item, among the children of the node that is passing its echoes on
    found: cython.int[:, ::1]
    found_count: Size
    maximal: cython.bint
    longest: Size
    highest_count: cython.longlong

    def __init__(self, last, parents, counts) -> None:
        self.last, self.parents, self.counts = last, parents, counts
        self.implied, self.child_starts = np.zeros(len(last), np.int32), np.ones(len(last) + 1, np.int32)
        node: Size
        child: Size = 1
        with cython.nogil:
            for node in range(self.last.shape[0]):
                first: cython.int = self.implied[self.parents[node]]
                is_leaf: cython.bint = node > 0 and self.counts[node] == self.counts[self.parents[node]]
                while child < self.last.shape[0] and self.parents[child] == node:
                    if self.counts[child] == self.counts[node]:
                        self.implied[child], first = first, child
                    child += 1
                self.child_starts[node + 1] = child
                if not is_leaf:
                    self.implied[node] = first

    def search(self, maximal: cython.bint, longest: Size, highest_count: cython.longlong) -> np.ndarray:
        """A row of nodes and a row of sizes: the closed or maximal sets within the limits, sorted by their items."""
        self.maximal, self.longest, self.highest_count = maximal, longest, highest_count
        self.first_echoes = np.full(len(self.last), NO_ECHO, np.int32)
        self.echoes, self.child_with = np.empty((64, 2), np.int32), np.zeros(np.max(self.last) + 1, np.int32)
        self.found = found = np.empty((2, len(self.last)), np.int32)
        self.echo_count = self.found_count = 0
        with cython.nogil:
            self.visit(0, 0)
        self.first_echoes, self.echoes = None, None
        return found[:, : self.found_count]

    def members(self, nodes: cython.const[cython.int][::1], size: Size) -> np.ndarray:
        """The items of some closed sets of one size, in no order."""
        result = np.empty((nodes.shape[0], size), np.int32)
        out: cython.int[:, ::1] = result
        i: Size
        with cython.nogil:
            for i in range(nodes.shape[0]):
                place: Size = 0
                node: Size = nodes[i]
                while node:
                    out[i, place] = self.last[node]
                    place, node = place + 1, self.parents[node]
                leaf: Size = self.implied[nodes[i]]
                while leaf:
                    out[i, place] = self.last[leaf]
                    place, leaf = place + 1, self.implied[leaf]
        return result

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, node: Size, size: Size) -> cython.int:
        """Note a closed set that has `size` items before its leaves, and then the closed sets below it."""
        branches: Size = 0
        child: Size
        for child in range(self.child_starts[node], self.child_starts[node + 1]):
            if self.counts[child] == self.counts[node]:
                size += 1
            else:
                self.child_with[self.last[child]] = child
                branches += 1
        echo: Size = self.first_echoes[node]
        is_wanted: cython.bint = not self.maximal or (not branches and echo == NO_ECHO)
        if is_wanted and 0 < size <= self.longest and self.counts[node] <= self.highest_count:
            self.found[0, self.found_count], self.found[1, self.found_count] = node, size
            self.found_count += 1
        if not branches or size >= self.longest:
            return 0
        kept: Size = self.echo_count
        while echo != NO_ECHO:
            self.pass_on(self.echoes[echo, 0], node, branches)
            echo = self.echoes[echo, 1]
        for child in range(self.child_starts[node], self.child_starts[node + 1]):
            if self.counts[child] < self.counts[node] and self.first_echoes[child] != NOT_CLOSED:
                self.pass_on(child, node, branches)  # its later siblings pass over its item
        for child in range(self.child_starts[node], self.child_starts[node + 1]):
            if self.counts[child] < self.counts[node] and self.first_echoes[child] != NOT_CLOSED:
                self.visit(child, size + 1)
        self.echo_count = kept
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def pass_on(self, echo: Size, node: Size, branches: Size) -> cython.int:
        """Give each branch of a node the echo with that branch's item added."""
        if self.echo_count + branches > self.echoes.shape[0]:
            with cython.gil:
                self.echoes = np.resize(self.echoes, (2 * (self.echo_count + branches), 2))
        longer: Size
        for longer in range(self.child_starts[echo], self.child_starts[echo + 1]):
            if self.counts[longer] < self.counts[echo]:
                self.add_echo(longer, node, self.last[longer])
        leaf: Size = self.implied[echo]
        while leaf and leaf != self.implied[node]:
            self.add_echo(echo, node, self.last[leaf])
            leaf = self.implied[leaf]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_echo(self, echo: Size, node: Size, item: Size) -> cython.void:
        child: Size = self.child_with[item]
        if not self.child_starts[node] <= child < self.child_starts[node + 1] or self.first_echoes[child] == NOT_CLOSED:
            return
        if self.counts[echo] == self.counts[child]:
            self.first_echoes[child] = NOT_CLOSED
            return
        self.echoes[self.echo_count, 0], self.echoes[self.echo_count, 1] = echo, self.first_echoes[child]
        self.first_echoes[child] = self.echo_count
        self.echo_count += 1
