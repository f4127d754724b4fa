import json

import gguf
import numpy as np
import pytest
from safetensors.numpy import save_file

from psos.core.inference.jobs import Role
from psos.errors import PsosError
from psos.progress import Watch


def small_gguf(path, template=None, pooling=None):
    writer = gguf.GGUFWriter(path, "llama")
    if template:
        writer.add_chat_template(template)
    if pooling:
        writer.add_pooling_type(pooling)
    writer.add_tensor("token_embd.weight", np.ones((64, 64), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def refused(host, engine, source, message):
    before = host.models.active()
    with pytest.raises(PsosError, match=message):
        host.models.add(str(source), Watch())
    assert host.models.active() == before
    return engine.jobs


@pytest.mark.parametrize("keep", [0, 3, 40, 200, -1])
def test_half_a_gguf_file_is_refused_before_it_is_loaded(host, engine, tmp_path, keep):
    path = small_gguf(tmp_path / "half.gguf", "{{ messages }}")
    path.write_bytes(path.read_bytes()[:keep])
    assert refused(host, engine, path, "half.gguf is not a whole GGUF file") == []


def test_a_model_without_a_chat_template_is_named_as_such(host, engine, tmp_path):
    assert refused(host, engine, small_gguf(tmp_path / "base.gguf"), "no chat template") == []


def test_an_embedding_model_is_not_taken_for_chat(host, engine, tmp_path):
    path = small_gguf(tmp_path / "embedder.gguf", "{{ messages }}", gguf.PoolingType.MEAN)
    assert refused(host, engine, path, "model for embedding, and cannot be used for chat") == []


def test_a_model_that_fails_its_test_does_not_become_active(host, engine, tmp_path):
    engine.replies["answer"] = "banana"
    assert refused(host, engine, small_gguf(tmp_path / "silly.gguf", "{{ messages }}"), "failed its test")


def test_an_unknown_name_lists_the_known_ones(host, engine):
    assert refused(host, engine, "gpt-9", "smollm2-135m") == []


@pytest.mark.parametrize(
    ("kind", "message"), [("t5", "Only Llama and BERT"), ("llama", "damaged or incomplete")]
)
def test_a_checkpoint_that_cannot_be_imported_is_named(host, engine, tmp_path, kind, message):
    (folder := tmp_path / "checkpoint").mkdir()
    (folder / "config.json").write_text(json.dumps({"model_type": kind}))
    (folder / "tokenizer.json").write_text("{}")
    save_file({"weight": np.ones(4, np.float32)}, folder / "model.safetensors")
    assert refused(host, engine, folder, message) == []
    assert not list(host.places.models.glob("checkpoint*"))


def test_a_model_file_that_is_damaged_later_is_refused(host, engine, add, ask):
    add("lease.txt", "The rent is 940 euros.")
    engine.spans = ["940 euros"]
    host.models.active()[Role.CHAT].path.write_text("cut")
    with pytest.raises(PsosError, match="missing, changed or damaged"):
        ask("What is the rent?")
