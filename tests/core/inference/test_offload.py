import llama_cpp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.inference.jobs import ModelFile, Role
from psos.core.inference.worker import offload
from psos.core.inference.worker.native import Model
from psos.core.inference.worker.offload import SPARE_BYTES, Needs, steps

MB = 2**20
NEEDS = Needs(layers=24, weights=960 * MB, cache=32 * MB)


@pytest.mark.parametrize(
    ("room", "layers"), [([1728], 25), ([1727], 23), ([720], 10), ([360, 360, -500], 10), ([71], 0), ([], 0)]
)
def test_layers_are_fitted_with_room_for_their_context(room, layers):
    assert NEEDS.fitting([SPARE_BYTES + each * MB for each in room]) == layers


@given(st.integers(0, 4000 * MB))
def test_what_is_offloaded_fits(free):
    assert min(NEEDS.fitting([free]), 24) * 72 * MB <= max(0, free - SPARE_BYTES)


def test_it_steps_down_and_leaves_none_to_the_cpu():
    assert (steps(25), steps(2), steps(0)) == ([25, 18, 12, 6], [2, 1], [])


def test_ggml_reports_a_devices_memory():
    llama_cpp.llama_backend_init()
    (processor,) = offload._free_on(0)
    assert processor > MB


@pytest.mark.real_model
def test_a_model_is_loaded_with_fewer_layers_when_the_estimate_does_not_fit(real, monkeypatch):
    load, tried = llama_cpp.llama_model_load_from_file, []

    def takes_twenty(path, options):
        tried.append(options.n_gpu_layers)
        return load(path, options) if options.n_gpu_layers <= 20 else None

    def configure(settings, trained):
        settings.n_ctx = 512

    needs = offload.needs_of(real[Role.CHAT], configure)
    assert (needs.layers, needs.cache) == (30, 512 * 64 * 3 * 4)
    assert needs.weights == pytest.approx(real[Role.CHAT].stat().st_size, rel=0.05)
    monkeypatch.setattr(llama_cpp, "llama_supports_gpu_offload", lambda: True)
    monkeypatch.setattr(llama_cpp, "llama_model_load_from_file", takes_twenty)
    monkeypatch.setattr(offload, "free_bytes", lambda: [8000 * MB])
    model = Model(ModelFile(real[Role.CHAT]), configure)
    assert (tried, model.on_gpu) == ([0, 31, 23, 15], True)
    model.close()
