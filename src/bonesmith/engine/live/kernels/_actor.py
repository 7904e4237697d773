# cython: infer_types=True
"""Live instances: each has its own pose and the drivers that move it, and all advance in one batch."""

from array import array
from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.bonesmith.engine.live.kernels._actor import MOST_DRIVERS
from cython.cimports.bonesmith.engine.pose.kernels._animate import start_from_setup
from cython.cimports.bonesmith.engine.pose.kernels._batch import Bench
from cython.cimports.bonesmith.engine.pose.kernels._rig import Memory, Tables
from cython.cimports.bonesmith.engine.pose.kernels._solve import settle
from cython.cimports.bonesmith.engine.pose.kernels.cache import prefetch
from cython.cimports.bonesmith.engine.pose.kernels.tables import Affine, Placement, Pose

# Bytes that cover the fields of an actor, or of a driver.
HEADER = cython.declare(cython.size_t, 192)


@cython.cclass
class Driver:
    """Something that moves one actor: its tracks, its look-ats, its gait. Each call is optional."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def warm(self) -> cython.void:
        """Prefetches what its fields point to, ahead of its turn."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, pose: cython.pointer[Pose], seconds: cython.double) -> cython.bint:
        """Edits the values that the drivers before it left. Returns whether it has news for Python.

        The world transforms are still those of the frame before.
        """
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def guide(
        self, pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]
    ) -> cython.void:
        """Edits local transforms as one of its bones is about to be placed under `parent`.

        A constraint above the bone can have it placed again in the same frame.
        """

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, pose: cython.pointer[Pose]) -> cython.void:
        """Sees the finished pose."""


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _guide(pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]) -> cython.void:
    drivers = cython.cast(cython.pointer[cython.p_void], pose.guides)
    rank: cython.int
    for rank in range(MOST_DRIVERS):
        if pose.guided[bone] >> rank & 1:
            cython.cast(Driver, drivers[rank]).guide(pose, bone, parent)


@cython.final
@cython.cclass
class Actor:
    """One instance. `poses` has its one row; `state` is its clock and springs."""

    def __init__(self, tables: Tables, plan: Any, poses: Any) -> None:
        self.poses, self.state = poses, array("d", [0.0]) * tables.state_length
        self.memory = Memory()
        self.held: list[Driver | None] = [None] * MOST_DRIVERS
        self.guided = cython.cast(cython.p_uchar, self.memory.zeros(tables.rig.bone_count, 1))
        self.wear(tables, plan)

    def wear(self, tables: Tables, plan: Any) -> None:
        """Changes skin. `tables` may be those of the same rig with more animations."""
        placement = self.pose.placement if self.pose else Placement(0, 0, 1, 1)
        bench = Bench(tables, plan, self.poses)
        bench.aim(0, cython.cast(cython.p_double, bench.memory.hold(self.state, tables.state_length * 8)))
        self.bench, self.pose = bench, cython.address(bench.pose)
        self.pose.placement = placement
        self.pose.guided, self.pose.guide, self.pose.guides = self.guided, _guide, self.drivers

    def drive(self, rank: cython.int, driver: Driver | None, bones: Iterable[int] = ()) -> None:
        """Sets the driver that runs at this rank, lowest first, and the bones that it guides."""
        if not 0 <= rank < MOST_DRIVERS:
            raise ValueError("no such rank")
        count: cython.int = self.pose.rig.bone_count
        chosen = [] if driver is None else [range(count)[each] for each in bones]
        bone: cython.int
        for bone in range(count):
            self.guided[bone] &= ~(1 << rank)
        self.held[rank] = driver
        self.drivers[rank] = cython.NULL if driver is None else cython.cast(cython.p_void, driver)
        for bone in chosen:
            self.guided[bone] |= 1 << rank

    def place(
        self, x: cython.double, y: cython.double, scale_x: cython.double, scale_y: cython.double
    ) -> None:
        """Puts the skeleton's origin in the world. Physics feels the move."""
        self.pose.placement = Placement(x, y, scale_x, scale_y)

    def rest(self) -> None:
        """Shows the setup pose, with no driver and with physics at rest."""
        start_from_setup(self.pose)
        self.pose.guided = cython.NULL
        settle(self.pose)
        self.pose.guided = self.guided
        self.state[:] = array("d", [0.0]) * len(self.state)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def warm_headers(self) -> cython.void:
        """Prefetches what `warm` will read."""
        prefetch(self.pose, cython.sizeof(Pose))
        rank: cython.int
        for rank in range(MOST_DRIVERS):
            if self.drivers[rank]:
                prefetch(self.drivers[rank], HEADER)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def warm(self) -> cython.void:
        """Prefetches the small arrays that `advance` uses. `Pose.upcoming` does the large ones."""
        pose, rig = self.pose, self.pose.rig
        rank: cython.int
        for rank in range(MOST_DRIVERS):
            if self.drivers[rank]:
                cython.cast(Driver, self.drivers[rank]).warm()
        prefetch(pose.clock, cython.sizeof(cython.double))
        prefetch(pose.trusted, rig.bone_count)
        prefetch(pose.guided, rig.bone_count)
        prefetch(pose.deformed, rig.slot_count)
        prefetch(pose.attachments, rig.slot_count * cython.sizeof(cython.int))
        prefetch(pose.pictures, rig.slot_count * cython.sizeof(cython.int))
        prefetch(pose.order, rig.slot_count * cython.sizeof(cython.int))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, seconds: cython.double) -> cython.bint:
        pose = self.pose
        news: cython.bint = False
        rank: cython.int
        start_from_setup(pose)
        for rank in range(MOST_DRIVERS):
            if self.drivers[rank]:
                news |= cython.cast(Driver, self.drivers[rank]).begin(pose, seconds)
        pose.clock[0] += seconds
        settle(pose)
        for rank in range(MOST_DRIVERS):
            if self.drivers[rank]:
                cython.cast(Driver, self.drivers[rank]).finish(pose)
        return news


@cython.final
@cython.cclass
class Cast:
    """A fixed list of actors, of any models."""

    actors: tuple[Actor, ...]
    memory: Memory
    addresses: cython.pointer[cython.p_void]
    # The indices of the actors that had news in the last batch.
    newsy: cython.p_int

    def __init__(self, actors: Iterable[Actor]) -> None:
        self.actors, self.memory = tuple(actors), Memory()
        count = len(self.actors)
        self.addresses = cython.cast(
            cython.pointer[cython.p_void], self.memory.zeros(count, cython.sizeof(cython.p_void))
        )
        self.newsy = cython.cast(cython.p_int, self.memory.zeros(count, 4))
        actor: Actor
        for index, actor in enumerate(self.actors):
            self.addresses[index] = cython.cast(cython.p_void, actor)

    def advance(self, seconds: cython.double) -> list[int]:
        """Poses every actor, without the GIL. Returns the indices of those with news."""
        count: cython.int = len(self.actors)
        heard: cython.int = 0
        index: cython.int
        with cython.nogil:
            for index in range(count):
                # A large cast outgrows the cache. Each level of pointers is fetched a turn before the next.
                pose = cython.cast(Actor, self.addresses[index]).pose
                if index + 3 < count:
                    prefetch(self.addresses[index + 3], HEADER)
                    cython.cast(Actor, self.addresses[index + 2]).warm_headers()
                    cython.cast(Actor, self.addresses[index + 1]).warm()
                    upcoming = cython.cast(Actor, self.addresses[index + 1]).pose
                    pose.upcoming = upcoming if upcoming.rig == pose.rig else cython.NULL
                if cython.cast(Actor, self.addresses[index]).advance(seconds):
                    self.newsy[heard] = index
                    heard += 1
                pose.upcoming = cython.NULL
        return [self.newsy[index] for index in range(heard)]
