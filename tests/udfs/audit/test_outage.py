import time

from gleanery.udfs.audit.outage import OUTAGE_HOSTS, OutageWatch
from gleanery.udfs.audit.reasons import Reason
from gleanery.udfs.audit.walk import Walk


def fail(watch, host, reason=Reason.NO_SUCH_HOST, earlier=None):
    walk = Walk(f"http://{host}/", earlier)
    watch.ended(walk, walk.end(reason), time.monotonic())


def test_a_failure_is_held_back_until_another_host_answers():
    released = []
    watch = OutageWatch(released.append, patience=0)
    fail(watch, "gone.test")
    assert not released
    watch.answered("lab.test")
    assert [check.live for check in released] == ["dead"]


def test_an_outage_after_a_good_start_is_seen_at_once_and_releases_nothing():
    released = []
    watch = OutageWatch(released.append, patience=0)
    watch.answered("lab.test")
    for number in range(OUTAGE_HOSTS):
        assert not watch.outage
        fail(watch, f"host{number}.test")
    assert watch.outage
    watch.answered("lab.test")
    assert released == watch.finish() == []


def test_a_host_that_has_answered_is_not_dead_when_its_name_fails():
    watch = OutageWatch([].append, patience=0)
    watch.answered("lab.test")
    fail(watch, "lab.test")
    assert [(check.live, check.reason) for check in watch.finish()] == [("unknown", "dns")]


def test_a_rerun_of_what_timed_out_before_is_no_outage_unless_it_would_now_be_dead():
    for reason, expected in ((Reason.TIMEOUT, False), (Reason.NO_SUCH_HOST, True)):
        watch = OutageWatch([].append, patience=0)
        for number in range(OUTAGE_HOSTS):
            fail(watch, f"host{number}.test", reason, earlier="timeout")
        assert watch.outage is expected
