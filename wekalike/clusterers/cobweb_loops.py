# mypy: ignore-errors
"""Cobweb's tree: the moves that a row can make in it, scored by category utility."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrt

Size = cython.typedef(cython.Py_ssize_t)
NORMAL = cython.declare(cython.double, 0.28209479177387814)  # 1 / (2√π)


def summary_width(label_counts) -> int:
    return 1 + int(np.where(label_counts, label_counts + 1, 3).sum())


@cython.final
@cython.cclass
class ConceptTree:
    """A node's summary is its count of rows, and for each column its count of known values and then either their
    mean and summed squared deviation, or the count of each label. Node 0 is the root."""

    summaries = cython.declare(object, visibility="readonly")
    children = cython.declare(list, visibility="readonly")
    merges = cython.declare(Size, visibility="readonly")
    splits = cython.declare(Size, visibility="readonly")
    nodes: cython.double[:, ::1]
    label_counts: cython.const[cython.longlong][::1]
    acuity: cython.double
    row: cython.double[::1]  # the summary of the row in hand
    trial: cython.double[::1]
    # What `weigh` found: the utility of each move, and the places of the best host and the runner-up.
    as_new: cython.double
    as_guest: cython.double
    as_merged: cython.double
    best: Size
    second: Size
    parts: cython.double[::1]
    # Only for Weka's rounding: the summary of each row, and the rows of each node.
    singles: cython.double[:, ::1]
    members: list
    seen: Size

    def __init__(self, label_counts, acuity, summaries, children) -> None:
        self.label_counts, self.acuity, self.children = label_counts, acuity, children
        self.summaries, self.nodes = summaries, summaries
        self.row, self.trial, self.parts = np.empty(summaries.shape[1]), np.empty(summaries.shape[1]), np.empty(16)

    def round_as_weka(self, cells: cython.const[cython.double][:, ::1]) -> None:
        """A trial row is then added and taken out again, and new nodes are summed up from their rows."""
        self.singles, self.members = np.empty((cells.shape[0], self.row.shape[0])), [[]]
        for number in range(cells.shape[0]):
            self.take_row(cython.address(cells[number, 0]))
            self.singles[number, :] = self.row

    def add(self, cells: cython.const[cython.double][:, ::1], cutoff: cython.double) -> None:
        number: Size
        for number in range(cells.shape[0]):
            self.take_row(cython.address(cells[number, 0]))
            node: Size = 0
            while self.children[node]:
                self.enter(node)
                node = self.pass_down(node, cutoff)
                if node < 0:
                    break
            else:
                self.reach_leaf(node, cutoff)
            self.seen += 1

    def assign(self, cells: cython.const[cython.double][:, ::1]) -> np.ndarray:
        result = np.zeros(cells.shape[0], np.int64)
        ends: cython.longlong[::1] = result
        number: Size
        for number in range(cells.shape[0]):
            self.take_row(cython.address(cells[number, 0]))
            while self.children[ends[number]]:
                self.weigh(ends[number], self.children[ends[number]], False)
                if not self.as_guest > self.as_new:
                    break
                ends[number] = self.children[ends[number]][self.best]
        return result

    @cython.cfunc
    def enter(self, node: Size):
        self.put_in(node)
        if self.members is not None:
            self.members[node].append(self.seen)

    @cython.cfunc
    @cython.exceptval(check=False)
    def put_in(self, node: Size) -> cython.void:
        self.join(self.at(node), cython.address(self.row[0]), self.at(node))

    @cython.cfunc
    @cython.exceptval(check=False)
    def take_out(self, node: Size) -> cython.void:
        """Welford's update in reverse, which is the same update for a row of weight -1."""
        self.join(self.at(node), cython.address(self.row[0]), self.at(node), -1)

    @cython.cfunc
    def gather(self, nodes: list) -> list:
        """Leave the joint summary of some nodes in `trial`, and give their rows if those are kept."""
        rows: list = [] if self.members is None else [row for node in nodes for row in self.members[node]]
        source: cython.double[:, ::1] = self.nodes if self.members is None else self.singles
        part: Size
        self.trial[:] = 0
        for part in nodes if self.members is None else rows:
            self.join(cython.address(self.trial[0]), cython.address(source[part, 0]), cython.address(self.trial[0]))
        return rows

    @cython.cfunc
    def reach_leaf(self, node: Size, cutoff: cython.double):
        old_rows = self.gather([node])
        self.enter(node)
        utility: cython.double = self.part(cython.address(self.trial[0]), node)
        if self.trial[0] and not (utility + self.part(cython.address(self.row[0]), node)) / 2 < cutoff:
            self.children[node] = [self.new_node(self.trial, [], old_rows), self.new_node(self.row, [], [self.seen])]

    @cython.cfunc
    def pass_down(self, node: Size, cutoff: cython.double) -> Size:
        """Make the best move at a node that has counted the row. Gives the child that it enters, or -1."""
        while True:
            children: list = self.children[node]
            host: Size = self.weigh(node, children, True)
            as_new, as_guest, as_merged = self.as_new, self.as_guest, self.as_merged
            utility: cython.double = max(as_new, as_guest, as_merged)
            is_split: cython.bint = False
            if self.children[host]:
                opened = [child for child in children if child != host] + self.children[host]
                self.weigh(node, opened, True)
                if max(self.as_new, self.as_guest, self.as_merged) > utility:
                    utility, is_split = max(self.as_new, self.as_guest, self.as_merged), True
                    self.children[node] = opened
                    self.splits += 1
            is_merged: cython.bint = not is_split and as_merged > max(as_new, as_guest)
            self.merges += is_merged
            if utility < cutoff:
                self.children[node] = []
                return -1
            if is_split:
                if self.members is not None:
                    self.take_out(node)
                    self.put_in(node)
                continue
            if is_merged:
                pair = children[len(children) - 2 :]
                children[len(children) - 2 :] = [self.new_node(self.trial, pair, self.gather(pair))]
                return children[len(children) - 1]
            if as_guest > as_new:
                return host
            children.append(self.new_node(self.row, [], [self.seen]))
            return -1

    @cython.cfunc
    def weigh(self, node: Size, children: list, merges: cython.bint) -> Size:
        """Score the moves for these children, and give the best host. Trying a merge moves its two children last."""
        count: Size = len(children)
        trial: cython.p_double = cython.address(self.trial[0])
        place: Size
        if count > self.parts.shape[0]:
            self.parts = np.empty(2 * count)
        for place in range(count):
            self.parts[place] = self.part(self.at(children[place]), node)
        self.as_guest, self.as_merged, self.best, self.second = -INFINITY, -INFINITY, 0, 0
        runner_up: cython.double = -INFINITY
        for place in range(count):
            self.join(self.at(children[place]), cython.address(self.row[0]), trial)
            utility: cython.double = self.total(count, place, -1, self.part(trial, node)) / count
            if self.members is not None:
                self.put_in(children[place])
                self.take_out(children[place])
                self.parts[place] = self.part(self.at(children[place]), node)
            if utility > self.as_guest:
                self.second, runner_up, self.best, self.as_guest = self.best, self.as_guest, place, utility
            elif utility > runner_up:
                self.second, runner_up = place, utility
        self.as_new = (self.total(count, -1, -1, 0) + self.part(cython.address(self.row[0]), node)) / (count + 1)
        host: Size = children[self.best]
        if merges and self.best:
            other: Size = children[self.second]
            self.gather([host, other])
            self.join(trial, cython.address(self.row[0]), trial)
            self.as_merged = (self.total(count, self.best, self.second, 0) + self.part(trial, node)) / (count - 1)
            children[:] = [child for child in children if child != host and child != other] + [host, other]
        return host

    @cython.cfunc
    @cython.exceptval(check=False)
    def total(self, count: Size, changed: Size, dropped: Size, value: cython.double) -> cython.double:
        """The children's parts, added in order so that ties fall as in Weka."""
        total: cython.double = 0
        place: Size
        for place in range(count):
            total += value if place == changed else 0 if place == dropped else self.parts[place]
        return total

    @cython.cfunc
    @cython.exceptval(check=False)
    def part(self, child: cython.p_double, node: Size) -> cython.double:
        """A child's part of the category utility: how much better its values can be guessed than its parent's."""
        parent: cython.p_double = self.at(node)
        gain: cython.double = 0
        at: Size = 1
        column: Size
        label: Size
        for column in range(self.label_counts.shape[0]):
            labels: Size = self.label_counts[column]
            for label in range(at + 1, at + 1 + labels):
                own: cython.double = child[label] / child[at] if child[at] else 0
                usual: cython.double = parent[label] / parent[at] if parent[at] else 0
                gain += (own - usual) * (own + usual)
            if not labels:
                gain += NORMAL / self.deviation(child + at) - NORMAL / self.deviation(parent + at)
            at += labels + 1 if labels else 3
        return child[0] / parent[0] * gain

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def deviation(self, figures: cython.p_double) -> cython.double:
        return max(sqrt(max(figures[2], 0) / (figures[0] - 1)), self.acuity) if figures[0] > 1 else self.acuity

    @cython.cfunc
    @cython.exceptval(check=False)
    def join(
        self, first: cython.p_double, second: cython.p_double, out: cython.p_double, sign: cython.double = 1
    ) -> cython.void:
        """The summary of two sets of rows together. `out` may be `first`."""
        at: Size = 1
        column: Size
        label: Size
        out[0] = first[0] + sign * second[0]
        for column in range(self.label_counts.shape[0]):
            labels: Size = self.label_counts[column]
            known: cython.double = first[at] + sign * second[at]
            for label in range(at + 1, at + 1 + labels):
                out[label] = first[label] + sign * second[label]
            if not labels:
                step: cython.double = sign * second[at] * (second[at + 1] - first[at + 1])
                mean: cython.double = first[at + 1] + step / known if first[at] and known else second[at + 1]
                out[at + 2] = first[at + 2] + second[at + 2] + step * (second[at + 1] - mean)
                out[at + 1] = mean
            out[at] = known
            at += labels + 1 if labels else 3

    @cython.cfunc
    @cython.exceptval(check=False)
    def take_row(self, cells: cython.p_const_double) -> cython.void:
        at: Size = 1
        column: Size
        self.row[:] = 0
        self.row[0] = 1
        for column in range(self.label_counts.shape[0]):
            labels: Size = self.label_counts[column]
            if cells[column] == cells[column]:
                self.row[at] = 1
                self.row[at + 1 + (cython.cast(Size, cells[column]) if labels else 0)] = 1 if labels else cells[column]
            at += labels + 1 if labels else 3

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def at(self, node: Size) -> cython.p_double:
        return cython.address(self.nodes[node, 0])

    @cython.cfunc
    def new_node(self, summary: cython.double[::1], children: list, rows: list) -> Size:
        node: Size = len(self.children)
        if node == self.nodes.shape[0]:
            self.summaries = np.concatenate([self.summaries, self.summaries])
            self.nodes = self.summaries
        self.nodes[node, :] = summary
        self.children.append(children)
        if self.members is not None:
            self.members.append(rows)
        return node
