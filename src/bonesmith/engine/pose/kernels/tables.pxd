# The model and one pose as C sees them. Rows take their fields by name from `engine/model.py`;
# the enums repeat `engine/layout.py` and the mode tuples of `formats/spine/document.py`.

cdef enum:
    BLOCK = 8

cdef enum:
    PROPERTY_ROTATE, PROPERTY_X, PROPERTY_Y, PROPERTY_SCALE_X, PROPERTY_SCALE_Y, PROPERTY_SHEAR_Y

cdef enum:
    KIND_REGION, KIND_MESH, KIND_CLIP, KIND_PATH, KIND_BOX, KIND_POINT

cdef enum:
    STEP_IK, STEP_TRANSFORM, STEP_PATH, STEP_PHYSICS, STEP_SLIDER, STEP_BONE

cdef enum:
    BLEND_OFFSET, BLEND_ANGLE, BLEND_FACTOR, BLEND_ABSOLUTE, BLEND_COLOUR, BLEND_SWITCH
    BLEND_ATTACHMENT, BLEND_DEFORM, BLEND_SEQUENCE, BLEND_ORDER, BLEND_FOLDER, BLEND_RESET

cdef enum:
    EASE_LINEAR, EASE_STEPPED, EASE_BEZIER

cdef enum:
    INHERIT_NORMAL, INHERIT_ONLY_TRANSLATION, INHERIT_NO_ROTATION_OR_REFLECTION
    INHERIT_NO_SCALE, INHERIT_NO_SCALE_OR_REFLECTION
    # Not Spine's: see `layout.Cascade`.
    INHERIT_CASCADE, INHERIT_CASCADE_OWN_SCALE

cdef enum:
    SCALE_Y_NONE, SCALE_Y_UNIFORM, SCALE_Y_VOLUME

cdef enum:
    POSITION_FIXED, POSITION_PERCENT

cdef enum:
    SPACING_LENGTH, SPACING_FIXED, SPACING_PERCENT, SPACING_PROPORTIONAL

cdef enum:
    ROTATE_TANGENT, ROTATE_CHAIN, ROTATE_CHAIN_SCALE

cdef enum:
    SEQUENCE_HOLD, SEQUENCE_ONCE, SEQUENCE_LOOP, SEQUENCE_PINGPONG
    SEQUENCE_ONCE_REVERSE, SEQUENCE_LOOP_REVERSE, SEQUENCE_PINGPONG_REVERSE

# Which of a bone's two transforms can be trusted, part-way through a pose.
cdef enum:
    LOCAL_ONLY, BOTH, WORLD_ONLY


cdef struct Vector:
    double x, y

# The x axis is (a, c), the y axis (b, d), and the origin (x, y).
cdef struct Affine:
    double a, c, b, d, x, y

# The blocks of a pose's values.
cdef struct Local:
    double rotation, x, y, scale_x, scale_y, shear_y, shear_x, inherit

cdef struct IkValues:
    double mix, softness, bend, compress, stretch

cdef struct PathValues:
    double position, spacing, mix_rotate, mix_x, mix_y

cdef struct PhysicsValues:
    double inertia, strength, damping, mass, wind, gravity, mix

cdef struct SliderValues:
    double time, mix


cdef struct Bone:
    int parent
    double length

cdef struct Slot:
    int bone, placeholder, first_vertex, first_deform

cdef struct Picture:
    int first_point

cdef struct Attachment:
    int kind, vertex_count, first_point, first_span, deform_length, follows
    int first_picture, picture_count, setup_picture, first_length
    bint closed, constant_speed

cdef struct Mapping:
    int source, target
    double from_offset, to_offset, scale, low, high

cdef struct Constraint:
    int source, first_bone, bone_count, scale_y_mode, first_mapping, mapping_count, animation
    int position_mode, spacing_mode, rotate_mode, spring
    bint local_source, local_target, additive, loop
    double offsets[6]
    double x, y, rotate, scale_x, shear_x, limit, step

cdef struct Animation:
    int first_channel, channel_count
    double duration

cdef struct Key:
    double time, value, ease, time_1, value_1, time_2, value_2, data

cdef struct Channel:
    int blend, target, owner, first_key, key_count, subject
    bint can_add

cdef struct Influence:
    float bone, x, y, weight

# An influence as skinning wants it: the position is already multiplied by the weight.
cdef struct Pull:
    double x, y, weight
    int bone, vertex

# The direction of a bone's x axis at setup, which most bones keep on most frames.
cdef struct Heading:
    double degrees, cos, sin

# A straight piece of a channel's curve, from `start` until the next piece starts.
cdef struct Segment:
    double start, value, slope
    int key
    # Entry i of a curve holds the segment to search from for a time in its i-th equal share.
    int shortcut

cdef struct Curve:
    Segment* segments
    double start, shares_per_second, last_share


cdef struct Rig:
    int bone_count, slot_count, value_count, vertex_count
    double reference_scale
    Bone* bones
    Heading* headings
    Slot* slots
    Attachment* attachments
    Picture* pictures
    Constraint* constraints
    Mapping* mappings
    Animation* animations
    Channel* channels
    Curve* curves
    Key* keys
    Pull* pulls
    Vector* points
    double* setup
    double* lengths
    float* deforms
    int* members
    int* spans
    int* orders
    # The bones depth first, and where each one's descendants start and stop in that list.
    int* tree
    int* tree_starts
    int* tree_stops


# One degree of freedom of a spring. `lag` is how far the latest steps moved it.
cdef struct Axis:
    double offset, velocity, lag

cdef struct Spring:
    Axis x, y, turn, stretch
    # On the frame before: the bone's origin as animated, its origin as sprung, and origin to tip.
    Vector anchor, origin, tip
    # Seconds not yet stepped; the clock at the last update; 0 until it has seen the bone once.
    double unspent, clock, started

cdef struct Placement:
    double x, y, scale_x, scale_y

# An animation applied to a pose. `since` is its time on the frame before, or -1.
cdef struct Layer:
    int animation
    double time, since, alpha
    bint additive
    # Whether angles mix the short way round, and whether nothing was applied before it.
    bint short_turns, is_base

# A bone's rotation in degrees and its scale, in skeleton space, where they cascade without shear.
cdef struct Cascade:
    double rotation, scale_x, scale_y

cdef struct Pose:
    Rig* rig
    int* active
    int* filled
    int* steps
    int step_count
    Placement placement
    # One row of `Poses`. Until skinning, `pictures` holds sequence frames, or -1 for the setup one.
    double* values
    Local* local
    Affine* world
    Vector* vertices
    int* attachments
    int* pictures
    int* order
    int fault
    # The instance's physics.
    double* clock
    Spring* springs
    # Scratch, by bone, by slot, by deform number, and for one path constraint.
    unsigned char* trusted
    unsigned char* deformed
    unsigned char* marked
    double* deform
    double* spare
    Cascade* cascades
    # If not NULL, by bone: whether `guide` may edit its local transform just before it is placed.
    unsigned char* guided
    void (*guide)(Pose* pose, int bone, Affine* parent) noexcept nogil
    void* guides
    # If not NULL, the next pose to be solved, of the same rig. Each bone and slot prefetches its like
    # there, so that the wait for memory hides behind arithmetic.
    Pose* upcoming


cdef inline double* constraint_values(Pose* pose, int index) noexcept nogil:
    return pose.values + (pose.rig.bone_count + pose.rig.slot_count + index) * BLOCK


cdef inline void note_fault(Pose* pose, int bone) noexcept nogil:
    """Records that the official runtimes would make NaN at this bone."""
    if pose.fault < 0 and pose.active[bone]:
        pose.fault = bone
