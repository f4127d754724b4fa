import llama_cpp
import pytest

from psos.core.inference.jobs import ModelFile, Role
from psos.core.inference.worker.encoder import Encoder


@pytest.mark.real_model
@pytest.mark.parametrize("failing", ["llama_model_load_from_file", "llama_init_from_model"])
def test_a_model_that_does_not_fit_the_gpu_is_loaded_on_the_cpu(real, monkeypatch, tmp_path, failing):
    original, tries = getattr(llama_cpp, failing), []

    def fails_on_the_gpu(subject, options):
        tries.append(bool(getattr(options, "n_gpu_layers", 0) or getattr(options, "offload_kqv", False)))
        return None if tries[-1] else original(subject, options)

    monkeypatch.setattr(llama_cpp, "llama_supports_gpu_offload", lambda: True)
    monkeypatch.setattr(llama_cpp, failing, fails_on_the_gpu)
    model = Encoder(ModelFile(real[Role.EMBEDDING]), tmp_path).model
    assert (tries, model.on_gpu) == ([True, False], False)
    model.close()
