from psos.app.bench.kernel.staging import setting_of, submit
from psos.progress import Watch
from psos.vault.library.library import Scope


def offered(host, threshold=0.45):
    return submit(host, setting_of(host).honest(threshold))


def activated(host, threshold=0.45):
    host.ledger.approve((version := offered(host, threshold)).id)
    return version


def serving(host, **scope):
    return host.doors.open(Scope(**scope), Watch()).release


def threshold(host, **scope):
    return serving(host, **scope).settings["confidence"]["threshold"]


def sql(host, statement):
    with host.vault.system.writing() as session:
        result = session.connection().exec_driver_sql(statement)
        return result.all() if result.returns_rows else None
