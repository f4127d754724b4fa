"""A multilingual embedder's checkpoint, as small as can be, through the converter and llama.cpp."""

import base64
import json
from contextlib import closing

import gguf
import numpy as np
import pytest
from llama_cpp import Llama
from safetensors.numpy import save_file

from psos.core.inference.checkpoints.convert import convert
from psos.errors import PsosError
from psos.progress import Watch

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
PIECES = {"▁": -2, "▁Miet": -3, "vertrag": -3, "▁Mie": -5, "tvertrag": -5, "▁año": -4}
ROWS, WIDTH = 12, 32  # the weights have more rows than the tokenizer has pieces, as the real ones do


def rewriting(letter, into):
    """SentencePiece's map of characters, with one entry: a double-array trie, and then its replacements."""
    trie, node = np.zeros(1024, "<u4"), 256 ^ ord(letter)
    trie[0] = 256 << 10
    trie[node] = (node ^ 512) << 10 | 1 << 8 | ord(letter)
    trie[512] = 1 << 31
    packed = trie.nbytes.to_bytes(4, "little") + trie.tobytes() + f"{into}\0".encode()
    return {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(packed).decode()}


def converted(folder, normalizer):
    config = {
        "model_type": "bert",
        "vocab_size": ROWS,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "max_position_embeddings": 16,
        "type_vocab_size": 2,
        "layer_norm_eps": 1e-12,
    }
    vocabulary = [*((text, 0) for text in SPECIAL), *PIECES.items()]
    tokenizer = {
        "model": {"type": "Unigram", "unk_id": 3, "vocab": vocabulary},
        "normalizer": normalizer,
        "added_tokens": [{"id": number, "content": text} for number, text in enumerate(SPECIAL)],
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    weights = {"embeddings.word_embeddings.weight": np.ones((ROWS, WIDTH), np.float32)}
    save_file(weights, folder / "model.safetensors")
    convert(folder, target := folder / "embedder.gguf", None, Watch())
    return target


@pytest.mark.parametrize("wrapped", [False, True])
def test_text_is_normalised_and_cut_into_its_likeliest_pieces(tmp_path, wrapped):
    step = rewriting("W", "M")
    path = converted(tmp_path, {"type": "Sequence", "normalizers": [step]} if wrapped else step)
    with closing(Llama(str(path), vocab_only=True, verbose=False)) as model:
        numbers = model.tokenize("Wietvertrag   año ?".encode(), add_bos=False)
        assert [[*SPECIAL, *PIECES][n] for n in numbers] == ["▁Miet", "vertrag", "▁año", "▁", "<unk>"]
        assert (model.token_bos(), model.token_eos(), model.n_vocab()) == (0, 2, ROWS)


def test_special_and_spare_rows_are_no_text(tmp_path):
    kinds, file = gguf.TokenType, gguf.GGUFReader(converted(tmp_path, rewriting("W", "M")))
    assert file.fields[gguf.Keys.Tokenizer.TOKEN_TYPE].contents() == [
        *[kinds.CONTROL] * 3,
        kinds.UNKNOWN,
        *[kinds.NORMAL] * len(PIECES),
        *[kinds.UNUSED] * 2,
    ]


@pytest.mark.parametrize("normalizer", [None, {"type": "NFKC"}])
def test_another_normaliser_is_refused_and_leaves_no_file(tmp_path, normalizer):
    with pytest.raises(PsosError, match="SentencePiece's own normaliser"):
        converted(tmp_path, normalizer)
    assert not list(tmp_path.glob("embedder*"))
