from bonesmith.engine.live.kernels.deck cimport Deck
from bonesmith.engine.pose.kernels.tables cimport Pose

cdef void mix_clips(Pose* pose, Deck* deck) noexcept nogil
