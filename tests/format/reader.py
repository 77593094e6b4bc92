"""Reads a sound .scree file by docs/format.md alone, to show that the page is enough."""

import ctypes
import ctypes.util
import io
import struct
from collections import defaultdict, namedtuple
from types import SimpleNamespace

import numpy as np

F32 = np.float32
CHANNELS = "clusters steps places ages wedges sideways heights kinds coarse fine colors uvs materials"
DIGITS = {"steps": (5, 3), "kinds": (3, 5)}

Group = namedtuple("Group", "error cluster_count links page")
Corner = namedtuple("Corner", "position normal color uvs")
Edge = namedtuple("Edge", "triangle place start end")

zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
xxhash = ctypes.CDLL(ctypes.util.find_library("xxhash"))
xxhash.XXH3_64bits.restype = ctypes.c_uint64


def checked(data, checksum):
    if xxhash.XXH3_64bits(data, ctypes.c_size_t(len(data))) != checksum:
        raise ValueError("a checksum is wrong")
    return data


def wrapped(value, bits):
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def varint(stream):
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * varint(stream)


class Channel:
    def __init__(self, name, stream):
        count = varint(stream)
        stored, extra = (varint(stream), varint(stream)) if count else (0, 0)
        symbols = stream.read(stored)
        if stored < count:
            room = ctypes.create_string_buffer(count)
            zstd.ZSTD_decompress(room, ctypes.c_size_t(count), symbols, ctypes.c_size_t(stored))
            symbols = room.raw
        base, digits = DIGITS.get(name, (256, 1))
        self.symbols = (byte // base**digit % base for byte in symbols for digit in range(digits))
        self.spare_bits = int.from_bytes(stream.read(extra), "little")
        self.scale = 0

    def symbol(self):
        return next(self.symbols)

    def bits(self, count):
        value = self.spare_bits & (1 << count) - 1
        self.spare_bits >>= count
        return value

    def number(self):
        shift = (self.scale >> 8 | 1).bit_length() - 1
        high = self.symbol()
        if high >= 224:
            high = self.bits(high - 224) | 1 << high - 224
        value = (high << shift | self.bits(shift)) % 2**32
        self.scale += min(value, self.scale + 256, 2**27) - (self.scale >> 4)
        return value

    def signed(self):
        number = self.number()
        return number >> 1 ^ -(number & 1)


class Walk:
    """Finds each triangle's vertices, and the gate that it was reached across, or None."""

    def __init__(self, channels, cluster_sizes):
        self.channels, self.triangles, self.gates, self.vertex_count = channels, [], [], 0
        self.leaving, self.reaching, self.closed = defaultdict(list), defaultdict(list), set()
        for size in cluster_sizes:
            end, stack = len(self.triangles) + size, []
            while len(self.triangles) < end:
                stack += self.step(stack.pop()) if stack else self.start()

    def vertex(self, age):
        self.vertex_count += age == 0
        return self.vertex_count - max(age, 1)

    def named(self):
        return self.vertex(self.channels.ages.number())

    def neighbours(self, vertex, onward):
        return [e.end for e in self.leaving[vertex]] if onward else [e.start for e in self.reaching[vertex]]

    def farther(self, gate):
        place = self.channels.places.symbol()
        if place >= 32:
            return self.named()
        vertex = gate.end if place & 1 else gate.start
        for _ in range(place >> 2):
            vertex = [*self.neighbours(vertex, place & 1), vertex][0]
        return self.neighbours(vertex, place & 1)[0 if place & 2 else 1]

    def lists_of(self, edge):
        return self.leaving[edge.start], self.reaching[edge.end]

    def close(self, edge):
        self.closed.add(edge)
        for edges in self.lists_of(edge):
            edges[:] = [other for other in edges if other != edge]

    def add(self, edge):
        if twin := next((other for other in self.leaving[edge.end] if other.end == edge.start), None):
            self.close(twin)
            self.closed.add(edge)
            return
        for edges in self.lists_of(edge):
            edges[:] = [edge, *edges[:1]]

    def add_triangle(self, vertices, gate):
        edges = [Edge(len(self.triangles), k, vertices[k], vertices[(k + 1) % 3]) for k in range(3)]
        self.triangles.append(vertices)
        self.gates.append(gate)
        self.add(edges[1])
        self.add(edges[2])
        return edges

    def open_ones(self, edges):
        return [edge for edge in (edges[2], edges[1]) if edge not in self.closed]

    def start(self):
        edges = self.add_triangle([self.named() for _ in range(3)], None)
        self.add(edges[0])
        return [edges[0], *self.open_ones(edges)]

    def step(self, gate):
        if gate in self.closed or (kind := self.channels.steps.symbol()) == 4:
            return []
        if kind in (1, 2):
            tip = self.neighbours(gate.start if kind == 1 else gate.end, kind == 2)[0]
        else:
            tip = self.farther(gate) if kind else self.vertex(0)
        self.close(gate)
        return self.open_ones(self.add_triangle([gate.end, gate.start, tip], gate))


def read_wedges(channel, triangles):
    lists, count, wedges = defaultdict(list), 0, []
    for vertex in (vertex for triangle in triangles for vertex in triangle):
        used = lists[vertex]
        rank = channel.symbol() if used else 0
        is_new = rank >= min(len(used), 255)
        used.insert(0, count if is_new else used.pop(rank))
        count += is_new
        wedges.append(used[0])
    return [wedges[at : at + 3] for at in range(0, len(wedges), 3)]


def first_uses(triangles):
    """The triangle and corner where each vertex or wedge first appears."""
    count = 0
    for t, triangle in enumerate(triangles):
        for k, number in enumerate(triangle):
            if number == count:
                count += 1
                yield t, k


def far_of(triangles, gate):
    return triangles[gate.triangle][(gate.place + 2) % 3]


def cross(u, v):
    return u[[1, 2, 0]] * v[[2, 0, 1]] - u[[2, 0, 1]] * v[[1, 2, 0]]


def rounded(x):
    return int(x + np.copysign(F32(0.5), x))


def position_across(channels, a, b, far, reach, low, high):
    middle, normal = (a + b) * F32(0.5), cross(a - far, b - far)
    size = normal * normal
    up = int(np.argmax(size))
    guess = np.clip(middle + (middle - far) * reach, low, high)
    position, drop = np.zeros(3, F32), F32(0)
    for axis in (up + 1) % 3, (up + 2) % 3:
        position[axis] = rounded(guess[axis]) + channels.sideways.signed()
        drop += normal[axis] * (position[axis] - middle[axis])
    height = middle[up] - drop / normal[up] if size[up] > 0 else middle[up]
    position[up] = rounded(min(max(height, low[up]), high[up])) + channels.heights.signed()
    return position


def read_positions(channels, walk, reach, low, high):
    positions = []
    for t, k in first_uses(walk.triangles):
        vertices, gate = walk.triangles[t], walk.gates[t]
        if gate:
            a, b, far = (positions[v] for v in (*vertices[:2], far_of(walk.triangles, gate)))
            positions.append(position_across(channels, a, b, far, reach, low, high))
        else:
            near = positions[vertices[k - 1]] if k else positions[-1] if positions else low
            positions.append(np.array([int(x) + channels.sideways.signed() for x in near], F32))
    return positions


def read_normal(channels, total):
    length, pair = abs(total[0]) + abs(total[1]) + abs(total[2]), np.zeros(2, F32)
    if 0 < length < np.inf:
        pair = total[:2] / length
        if total[2] < 0:
            pair = np.copysign(F32(1) - abs(pair[::-1]), pair)
    pair, kind = [int(n) for n in np.rint(pair * F32(1024))], channels.kinds.symbol()
    if kind:
        pair = [
            ((n + 4 >> 3) + channels.coarse.signed()) * 8 if kind == 1 else n + channels.fine.signed() for n in pair
        ]
    x, y = (wrapped(n, 16) for n in pair)
    z = 1024 - abs(x) - abs(y)
    direction = np.array([*(n + max(-z, 0) * (1 if n < 0 else -1) for n in (x, y)), z])
    return direction / np.linalg.norm(direction)


def read_normals(channels, triangles, wedges, positions):
    totals = np.zeros((np.max(wedges) + 1, 3), F32)
    for (a, b, c), own in zip(triangles, wedges, strict=True):
        np.add.at(totals, own, cross(positions[b] - positions[a], positions[c] - positions[a]))
    return [read_normal(channels, total) for total in totals]


def guides_of(wedges, gates):
    """For each wedge in turn. Wedge 0's are -1."""
    for t, k in first_uses(wedges):
        own, gate = wedges[t], gates[t]
        a = b = c = own[k - 1] if k else own[0] - 1
        if k == 2 and gate:
            a, before = own[0], wedges[gate.triangle]
            if (before[gate.place], before[(gate.place + 1) % 3]) == (own[1], own[0]):
                c = far_of(wedges, gate)
        yield a, b, c


def uv_value(number):
    size = abs(number)
    bits = struct.pack("<I", min(size - 2**23 + 0x42000000, 0x7F7FFFFF))
    return np.copysign(size / 2**18 if size < 2**23 else struct.unpack("<f", bits)[0], number)


def read_paint(channels, wedges, gates, has_colors, uv_sets):
    colors, numbers = {-1: [0] * 4}, {-1: [0] * 2 * uv_sets}
    for wedge, (a, b, c) in enumerate(guides_of(wedges, gates)):
        colors[wedge] = []
        if has_colors:
            green, red, blue, alpha = (channels.colors.signed() for _ in range(4))
            changes = red + green, green, blue + green, alpha
            colors[wedge] = [((colors[a][i] + colors[b][i]) // 2 + changes[i]) % 256 for i in range(4)]
        numbers[wedge] = [
            wrapped(numbers[a][i] + numbers[b][i] - numbers[c][i] + channels.uvs.signed(), 32)
            for i in range(2 * uv_sets)
        ]
    return colors, {wedge: [uv_value(n) for n in own] for wedge, own in numbers.items()}


class Asset:
    def __init__(self, data):
        if data[:12] != b"\x89SCREE\r\n\1\0\0\0":
            raise ValueError("not a .scree file of version 1")
        tables_checksum, header_checksum = struct.unpack_from("<2Q", data, 168)
        checked(data[:176], header_checksum)
        self.has_colors = data[12] & 2
        *self.origin, self.step = struct.unpack_from("<4d", data, 88)
        self.low, self.high = np.frombuffer(data, "<f4", 6, 120).reshape(2, 3)
        self.uv_sets, material_count, group_count, link_count = struct.unpack_from("<4I", data, 148)
        link_at = 184 + 88 * group_count
        self.materials = np.frombuffer(data, "<f4", 5 * material_count, link_at + 4 * link_count).reshape(-1, 5)
        page_at = link_at + 4 * link_count + 20 * material_count
        checked(data[184:page_at], tables_checksum)
        self.groups = []
        for record in struct.iter_unpack("<Q28xf4xI8xI4x6I", data[184:link_at]):
            checksum, error, cluster_count, link_count, *parts = record
            page = checked(data[page_at : page_at + sum(parts)], checksum)
            self.groups.append(Group(error, cluster_count, struct.unpack_from(f"<{link_count}I", data, link_at), page))
            page_at, link_at = page_at + len(page), link_at + 4 * link_count

    def triangles(self, group):
        """Gives each triangle's source, material and corners."""
        stream = io.BytesIO(group.page)
        channels = SimpleNamespace(**{name: Channel(name, stream) for name in CHANNELS.split()})
        head = channels.clusters
        clusters = [(128 - (head.symbol() >> 1), group.links[head.number()]) for _ in range(group.cluster_count)]
        seams, reach = head.symbol(), F32(head.symbol() / 16)
        walk = Walk(channels, [size for size, _ in clusters])
        wedges = read_wedges(channels.wedges, walk.triangles) if seams else walk.triangles
        positions = read_positions(channels, walk, reach, self.low, self.high)
        normals = read_normals(channels, walk.triangles, wedges, positions)
        colors, uvs = read_paint(channels, wedges, walk.gates, self.has_colors, self.uv_sets)
        places = self.origin + self.step * np.array(positions, float)
        sources, material = [source for size, source in clusters for _ in range(size)], 0
        for source, vertices, own in zip(sources, walk.triangles, wedges, strict=True):
            if len(self.materials) > 1:
                material = (material + channels.materials.signed()) % 65536
            corners = [Corner(places[v], normals[w], colors[w], uvs[w]) for v, w in zip(vertices, own, strict=True)]
            yield source, material, corners

    def cut(self, error):
        """Gives each triangle's material and corners. `error` is in the mesh's units."""
        refined = {number for number, group in enumerate(self.groups) if group.error * self.step > error}
        for number in sorted(refined):
            for source, material, corners in self.triangles(self.groups[number]):
                if source not in refined:
                    yield material, corners
