import numpy as np

from bonesmith.author.fit.keying.bends import with_bends
from bonesmith.author.fit.refine.unknowns import constraint_start
from bonesmith.engine.layout import CONSTRAINT_FIELDS
from bonesmith.engine.load import load
from support.exports import Specimen


def test_a_bend_is_keyed_only_where_it_changes(tmp_path):
    model, _ = load(Specimen(tmp_path).write())
    values, times = np.tile(model.setup, (4, 1)), np.arange(4) / 4
    assert with_bends(model, [], values, times) == []
    values[1:3, constraint_start(model, 0) + CONSTRAINT_FIELDS["ik"].index("bend")] = -1
    (track,) = with_bends(model, [], values, times)
    assert [(key["t"], key["bendPositive"]) for key in track["keys"]] == [
        (0, True),
        (0.25, False),
        (0.75, True),
    ]
