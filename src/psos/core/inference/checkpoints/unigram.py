"""SentencePiece's Unigram tokenizer, as the multilingual BERT models have it."""

import base64

import gguf

from psos.core.inference.checkpoints.checkpoint import Checkpoint
from psos.errors import PsosError


def describe(checkpoint: Checkpoint, writer: gguf.GGUFWriter) -> None:
    tokenizer, kinds = checkpoint.tokenizer, gguf.TokenType
    model, normalizer = tokenizer["model"], tokenizer.get("normalizer") or {}
    maps = [step for step in normalizer.get("normalizers", [normalizer]) if step.get("type") == "Precompiled"]
    if not maps:
        raise PsosError("A Unigram tokenizer can be imported only with SentencePiece's own normaliser.")
    special = {added["id"]: kinds.CONTROL for added in tokenizer["added_tokens"]}
    special[model["unk_id"]] = kinds.UNKNOWN
    rows = [(text, score, special.get(n, kinds.NORMAL)) for n, (text, score) in enumerate(model["vocab"])]
    rows += [(f"[PAD{n}]", 0.0, kinds.UNUSED) for n in range(len(rows), checkpoint.config["vocab_size"])]
    numbers = {added["content"]: added["id"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("t5")  # llama.cpp's name for it
    writer.add_token_list([text for text, _, _ in rows])
    writer.add_token_scores([float(score) for _, score, _ in rows])
    writer.add_token_types([kind for _, _, kind in rows])
    writer.add_precompiled_charsmap(base64.b64decode(maps[0]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(numbers["<s>"])
    writer.add_eos_token_id(numbers["</s>"])
    writer.add_pad_token_id(numbers["<pad>"])
    writer.add_unk_token_id(model["unk_id"])
