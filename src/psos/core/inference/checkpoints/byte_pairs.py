"""Byte-level BPE tokenizers, as SmolLM, Llama 3 and RoBERTa have them."""

import gguf

from psos.core.inference.checkpoints.checkpoint import Checkpoint
from psos.errors import PsosError

# llama.cpp knows a way of splitting words by name only. These are told apart by their steps.
PRE_TOKENIZERS = {
    ("Digits", "ByteLevel"): "smollm",
    ("Split", "ByteLevel"): "llama-bpe",
    ("ByteLevel",): "gpt-2",
}


def describe(checkpoint: Checkpoint, writer: gguf.GGUFWriter) -> None:
    tokenizer = checkpoint.tokenizer
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    if steps not in PRE_TOKENIZERS:
        raise PsosError(
            "Only checkpoints with a byte-level tokenizer, such as SmolLM and Llama 3, can be imported. "
            "Add a GGUF file of this model instead."
        )
    kinds = gguf.TokenType
    entries = {number: (text, kinds.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        entries[added["id"]] = (added["content"], kinds.CONTROL if added["special"] else kinds.USER_DEFINED)
    rows = [entries.get(n, (f"[PAD{n}]", kinds.UNUSED)) for n in range(checkpoint.config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[steps])
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    gguf.SpecialVocab(checkpoint.folder, load_merges=True).add_to_gguf(writer, quiet=True)
