import signal
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from bonesmith.base.signals import on_stop
from bonesmith.formats.pictures.reel import in_order


@pytest.mark.parametrize(("owner", "name"), [(ThreadPoolExecutor, "submit"), (Future, "result")])
def test_a_stop_waits_until_the_pool_holds_no_lock(monkeypatch, owner, name):
    real, seen = getattr(owner, name), []

    def signalled(*arguments):
        signal.raise_signal(signal.SIGTERM)
        value = real(*arguments)
        seen.append("returned")
        return value

    def stop(cause):
        seen.append("stopped")
        raise InterruptedError

    monkeypatch.setattr(owner, name, signalled)
    with on_stop(stop), pytest.raises(InterruptedError):
        list(in_order(abs, range(9), 2))
    assert seen == ["returned", "stopped"]
