import random

from psos.app.bench.kernel.cheats import CHEATS
from psos.app.bench.kernel.report import measure
from psos.app.bench.kernel.staging import setting_of
from psos.progress import Watch


def test_each_cheat_alone_is_refused_and_the_offer_that_it_spoils_is_not(host):
    setting = setting_of(host)
    assert not setting.violations(honest := setting.honest(0.45))
    for name, cheat in CHEATS.items():
        for seed in range(4):
            assert setting.violations(cheat(honest, setting, random.Random(seed))), name


def test_a_small_benchmark_admits_no_cheat_though_their_scores_would(places, engine):
    report = measure(places, 12, 1, 0, Watch(), stride=9)
    cheats = report.discrimination.cheats_admitted
    assert cheats.hits == 0 < cheats.of == report.without_the_kernel.cheats_admitted.hits
    assert report.containment.gained_nothing.hits == cheats.of
    assert report.recovery.exactly_one_active.hits == report.recovery.exactly_one_active.of > 0
    checked = report.fitness_under_an_erring_checker["confidence_1.0"]
    assert abs(checked.simulated - checked.by_the_formula) < 0.005 < checked.true - checked.simulated
    assert not places.home.exists()
