"""Looks into a GGUF file before llama.cpp does, since a bad one can abort the process that loads it."""

from pathlib import Path

import gguf

from psos.core.inference.jobs import Role
from psos.errors import PsosError

# llama.cpp gives every BERT token type 0. An imported reranker therefore carries a second copy of its
# word embeddings, shifted to type 1, and this key holds the id at which that copy starts.
SECOND_SEGMENT_KEY = "psos.second_segment_offset"
# llama.cpp has no head for pointing at spans, so a reader's is kept under this key, and applied by us.
SPAN_HEAD_KEY = "psos.span_head"
# How many tokens an embedder was trained to read at once, which may be fewer than it has positions for.
WINDOW_KEY = "psos.window"


def role_of(path: Path) -> Role:
    """What the model in a whole, well-formed file is for."""
    try:
        reader = gguf.GGUFReader(path)
        fields = {key: reader.fields[key] for key in reader.fields if not key.startswith("tokenizer.ggml")}
        architecture = fields["general.architecture"].contents()
    except (ValueError, IndexError, KeyError, OverflowError, TypeError) as error:
        raise PsosError(
            f"{path.name} is not a whole GGUF file: it is damaged, or only partly downloaded."
        ) from error
    if not reader.tensors:
        raise PsosError(f"{path.name} holds no weights.")
    if SPAN_HEAD_KEY in fields:
        return Role.READING
    pooling = fields.get(f"{architecture}.pooling_type")
    if pooling and pooling.contents() != gguf.PoolingType.NONE:
        return Role.RERANKING if pooling.contents() == gguf.PoolingType.RANK else Role.EMBEDDING
    if "tokenizer.chat_template" not in fields:
        raise PsosError(
            f"{path.name} has no chat template, so it cannot hold a conversation. "
            "Look for the same model with “instruct” or “chat” in its name."
        )
    return Role.CHAT
