"""Imports Llama and BERT checkpoints in the safetensors format as GGUF files, without torch."""
