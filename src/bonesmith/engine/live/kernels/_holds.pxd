from bonesmith.engine.live.kernels.deck cimport Deck
from bonesmith.engine.pose.kernels.tables cimport Rig

cdef void plan_holds(Rig* rig, Deck* deck) noexcept nogil
