# What is on one instance's tracks, as the clock and the mixer see it.

# Who first keys a channel's property in a frame: a lower track, this channel, or an earlier clip of its
# own track. Only in the last case does it, before its first key, pull the property back to setup.
cdef enum:
    BENEATH_LOWER_TRACK, BENEATH_NOTHING, BENEATH_OWN_TRACK

# In `Deck.pinned`: the animations decide.
cdef enum:
    UNPINNED = -2

# One channel of one clip.
cdef struct Strand:
    # In degrees: the turn last mixed, and the short way's at that time.
    double turn, short_turn
    # While it fades out: the clip that ends its hold, or 0.
    int released_by
    unsigned char held, beneath, muted, unused

# One playing of an animation, or of nothing if that is -1. It has no padding, so it saves as bytes.
cdef struct Play:
    double speed, alpha
    # Queued: the `elapsed` of the clip before at which it starts. First on its track: seconds to wait.
    double delay
    # Seconds of the animation played, over all loops; and the same at the last step, or -1 before any.
    double elapsed, stepped
    # Seconds into the animation, now and at the last step (-1 before any).
    double time, since
    # Its fade in: the length and the seconds gone, and the share done, from 0 to 1.
    double mix, mixed, fade
    int track, animation
    bint loop, additive, waiting
    # `held` is no longer worked out afresh.
    bint holds_fixed
    # At the last step: whether it was fading out, and whether any channel of it then had weight.
    bint was_leaving, weighs

cdef struct Clip:
    Play play
    double duration
    int first_channel, channel_count, first_event, event_count
    # Its place in the list of masks, or -1.
    int mask
    Strand* strands

# An event's index in its animation, or -1 for a completion.
cdef struct Firing:
    int track, animation, event

# Scratch for one property, while holds are planned.
cdef struct Claim:
    # The first track to key it; and clips `start` up to `stop` all overwrite it.
    int track, start, stop

# Scratch for one slot: the attachment that it ends up with, and whether a playing clip has keyed it yet.
cdef struct Showing:
    int attachment
    bint chosen

cdef struct Deck:
    # Lowest track first. A track is its chain, oldest first and never empty, then its waiting clips.
    Clip* clips
    int count
    # Whether the clips have changed since the mixer last planned.
    bint changed
    int pin_count, fired_count, fired_room, property_count
    Firing* fired
    double* event_times
    int* properties
    unsigned char* sums
    # By slot: the placeholder that it shows whatever is keyed, -1 for none, or UNPINNED.
    int* pinned
    Showing* showings
    Claim* claims


cdef inline bint is_leaving(Deck* deck, int index) noexcept nogil:
    """Whether another clip of its chain is fading in over it."""
    cdef Clip* clip = deck.clips + index
    return index + 1 < deck.count and clip[1].play.track == clip.play.track and not clip[1].play.waiting


cdef inline bint is_first(Deck* deck, int index) noexcept nogil:
    return index == 0 or deck.clips[index - 1].play.track != deck.clips[index].play.track


cdef inline bint is_running(Deck* deck, int index) noexcept nogil:
    """Whether it is in a chain that has started."""
    cdef Play* play = &deck.clips[index].play
    return not play.waiting and (not play.delay > 0 or is_leaving(deck, index))


cdef inline int chain_top(Deck* deck, int first) noexcept nogil:
    """The playing clip of the track that starts at `first`."""
    while is_leaving(deck, first):
        first += 1
    return first


cdef inline int track_stop(Deck* deck, int index) noexcept nogil:
    """Where the next track starts."""
    index += 1
    while index < deck.count and not is_first(deck, index):
        index += 1
    return index
