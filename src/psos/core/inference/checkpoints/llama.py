"""Llama checkpoints with a byte-level BPE tokenizer: SmolLM and Llama 3."""

import math
from functools import partial

import gguf
import numpy as np

from psos.core.inference.checkpoints import byte_pairs
from psos.core.inference.checkpoints.checkpoint import Checkpoint, Tensor, Weights
from psos.errors import PsosError


def describe(checkpoint: Checkpoint, writer: gguf.GGUFWriter) -> list[Tensor]:
    config = checkpoint.config
    heads, layers = config["num_attention_heads"], config["num_hidden_layers"]
    shared_heads = config.get("num_key_value_heads", heads)
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    rope = {"rope_theta": config.get("rope_theta", 10_000.0)}
    rope |= config.get("rope_parameters") or config.get("rope_scaling") or {}
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(shared_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(rope["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    byte_pairs.describe(checkpoint, writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    tensors = _rope_factors(rope, head_size)
    for source, shape in checkpoint.shapes.items():
        if source.endswith("inv_freq"):
            continue
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise PsosError(f"This checkpoint has a tensor that Llama models do not: {source}.")
        if ".attn_q." in name or ".attn_k." in name:
            tensors.append(Tensor(name, shape, partial(_interleaved, checkpoint, source, head_size)))
        else:
            tensors.append(checkpoint.copied(source, name))
    return tensors


def _interleaved(checkpoint: Checkpoint, source: str, head_size: int) -> Weights:
    """Checkpoints rotate the two halves of a head against each other, and llama.cpp rotates neighbours."""
    weights = checkpoint.load(source)
    return weights.reshape(-1, 2, head_size // 2, *weights.shape[1:]).swapaxes(1, 2).reshape(weights.shape)


def _rope_factors(rope: dict[str, float], head_size: int) -> list[Tensor]:
    """Llama 3.1 and later slow their low frequencies down, blending in over a middle band."""
    kind = str(rope.get("rope_type", rope.get("type", "default")))
    if kind == "default":
        return []
    if kind != "llama3":
        raise PsosError(
            f"Checkpoints with “{kind}” position scaling cannot be imported. Add a GGUF file instead."
        )
    wavelengths = math.tau * rope["rope_theta"] ** (np.arange(0, head_size, 2) / head_size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    blend = np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [0, 1])
    factors = (1 / ((1 - blend) / rope["factor"] + blend)).astype(np.float32)
    return [Tensor("rope_freqs.weight", factors.shape, lambda: factors)]
