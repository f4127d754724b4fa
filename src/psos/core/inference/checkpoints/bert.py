"""BERT and RoBERTa checkpoints: embedders, rerankers, and readers that point at an answer in a passage."""

import base64
from functools import partial

import gguf
import numpy as np

from psos.core.inference.checkpoints import byte_pairs, unigram
from psos.core.inference.checkpoints.checkpoint import Checkpoint, Tensor, Weights
from psos.core.inference.gguf_file import SECOND_SEGMENT_KEY, SPAN_HEAD_KEY, WINDOW_KEY
from psos.errors import PsosError

RANKING_HEAD = {"pooler.dense": "cls", "classifier": "cls.output"}


def describe(checkpoint: Checkpoint, writer: gguf.GGUFWriter) -> list[Tensor]:
    config = checkpoint.config
    roberta = config["model_type"] == "roberta"
    reads, ranks = "qa_outputs.weight" in checkpoint.shapes, "classifier.weight" in checkpoint.shapes
    if roberta != reads or (ranks and checkpoint.shapes["classifier.weight"][0] != 1):
        raise PsosError(
            "Of BERT checkpoints, embedders and rerankers can be imported; of RoBERTa's, readers."
        )
    skipped_positions = (
        config["pad_token_id"] + 1 if roberta else 0
    )  # RoBERTa counts from after its padding id
    positions = config["max_position_embeddings"] - skipped_positions
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(positions)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_token_type_count(config["type_vocab_size"])
    if reads:
        _describe_reader(checkpoint, writer)
    else:
        writer.add_pooling_type(gguf.PoolingType.RANK if ranks else _pooling(checkpoint))
        if checkpoint.tokenizer["model"].get("type") == "Unigram" and not ranks:
            unigram.describe(checkpoint, writer)
        else:
            _describe_word_pieces(checkpoint, writer, second_segment=ranks)
        if window := checkpoint.json("sentence_bert_config.json", optional=True).get("max_seq_length"):
            writer.add_uint32(WINDOW_KEY, window)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    tensors = []
    for source, shape in checkpoint.shapes.items():
        stem, _, part = source.removeprefix(f"{config['model_type']}.").rpartition(".")
        part = {"gamma": "weight", "beta": "bias"}.get(part, part)
        name = (RANKING_HEAD.get(stem) if ranks else None) if stem in RANKING_HEAD else names.get_name(stem)
        if name == "token_embd" and ranks:
            tensors.append(
                Tensor(
                    f"{name}.{part}", (2 * shape[0], shape[1]), partial(_both_segments, checkpoint, source)
                )
            )
        elif name == "position_embd":
            load = partial(_last_rows, checkpoint, source, positions)
            tensors.append(Tensor(f"{name}.{part}", (positions, shape[1]), load, full_precision=True))
        elif name:
            exact = name == "token_types" or stem in RANKING_HEAD
            tensors.append(checkpoint.copied(source, f"{name}.{part}", full_precision=exact))
    return tensors


def _describe_reader(checkpoint: Checkpoint, writer: gguf.GGUFWriter) -> None:
    writer.add_pooling_type(gguf.PoolingType.NONE)
    # The bias is left out: a span is only ever compared with others, which have it too.
    writer.add_string(
        SPAN_HEAD_KEY, base64.b64encode(checkpoint.load("qa_outputs.weight").astype("<f4").tobytes()).decode()
    )
    byte_pairs.describe(checkpoint, writer)


def _last_rows(checkpoint: Checkpoint, source: str, count: int) -> Weights:
    return checkpoint.load(source)[-count:]


def _pooling(checkpoint: Checkpoint) -> gguf.PoolingType:
    first_token = checkpoint.json("1_Pooling/config.json", optional=True).get("pooling_mode_cls_token")
    return gguf.PoolingType.CLS if first_token else gguf.PoolingType.MEAN


def _both_segments(checkpoint: Checkpoint, source: str) -> Weights:
    words = checkpoint.load(source)
    types = checkpoint.load(source.replace("word_embeddings", "token_type_embeddings"))
    return np.concatenate([words, words + types[1] - types[0]])


def _describe_word_pieces(checkpoint: Checkpoint, writer: gguf.GGUFWriter, second_segment: bool) -> None:
    model, normalizer = checkpoint.tokenizer["model"], checkpoint.tokenizer.get("normalizer") or {}
    if model.get("type", "WordPiece") != "WordPiece" or not normalizer.get("lowercase"):
        raise PsosError("A BERT checkpoint needs an uncased WordPiece tokenizer or, to embed, a Unigram one.")
    special = {added["content"] for added in checkpoint.tokenizer["added_tokens"]}
    words = {number: word for word, number in model["vocab"].items()}
    size, kinds = checkpoint.config["vocab_size"], gguf.TokenType
    rows = []
    for number in range(2 * size if second_segment else size):
        word = words.get(number)
        if word is None:
            rows.append((f"[PAD{number}]", kinds.UNUSED))
        elif word in special:
            rows.append((word, kinds.CONTROL))
        else:  # llama.cpp marks the start of a word, where WordPiece marks a continuation
            rows.append((word[2:] if word.startswith("##") else f"▁{word}", kinds.NORMAL))
    writer.add_tokenizer_model("bert")
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    writer.add_bos_token_id(model["vocab"]["[CLS]"])
    writer.add_sep_token_id(model["vocab"]["[SEP]"])
    writer.add_unk_token_id(model["vocab"]["[UNK]"])
    if second_segment:
        writer.add_uint32(SECOND_SEGMENT_KEY, size)
