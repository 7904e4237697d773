from bonesmith.engine.pose.kernels.tables cimport Rig

cdef class Memory:
    cdef list views
    cdef void* hold(self, object buffer, Py_ssize_t least_bytes) except *
    cdef void* zeros(self, Py_ssize_t count, Py_ssize_t size) except *

cdef class Tables:
    cdef Rig rig
    cdef Memory memory
    cdef Py_ssize_t deform_length, spare_length
    cdef readonly Py_ssize_t state_length
    cdef _share_arrays(self, object model)
    cdef _copy_rows(self, object model)
    cdef _weigh_influences(self, object model)
    cdef _note_headings(self)
    cdef _bake_curves(self, Py_ssize_t channel_count)
