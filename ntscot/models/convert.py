"""Turn the default models' published safetensors into the GGUF files that llama.cpp runs."""

import json
import re
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from ntscot.domain.errors import ModelError

# By `model_type`: the steps of the expected pre-tokenizer, and llama.cpp's name for it.
_PRE_TOKENIZERS = {
    "llama": (["Digits", "ByteLevel"], "smollm"),
    "smollm3": (["Split", "ByteLevel"], "llama-bpe"),
}
_CURRENT_DATE_LINE = re.compile(r"^.*(?:strftime_now|~ today ~).*\n", re.MULTILINE)
_DISABLE_THINKING = "{%- set enable_thinking = false -%}\n"


def require_convertible(name: str, folder: Path) -> None:
    """Raise ModelError for an architecture or tokenizer that would convert to a broken model."""
    config = _load(folder / "config.json")
    pre_tokenizer = _load(folder / "tokenizer.json").get("pre_tokenizer") or {}
    steps = [step["type"] for step in pre_tokenizer.get("pretokenizers", [])]
    expected_steps, _ = _PRE_TOKENIZERS.get(config.get("model_type", ""), (None, None))
    if steps != expected_steps or config.get("rope_scaling") or not _read_chat_template(folder):
        raise ModelError(
            f"{name} has no GGUF file, and only SmolLM3 and SmolLM2 Instruct models can be "
            "converted. Name a GGUF file or repository, or serve the model and pass --base-url."
        )


def convert(folder: Path, target: Path) -> None:
    config = _load(folder / "config.json")
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, framework="pt") as tensors:
            for key in tensors.keys():  # noqa: SIM118 (not a mapping)
                weights = tensors.get_tensor(key).float().numpy()
                if head_count := heads.get(key.split(".")[-2]):
                    weights = _interleave_rotary_halves(weights, head_count)
                _add_tensor(writer, str(names.get_name(key, try_suffixes=[".weight"])), weights)
    _write(writer)


def convert_encoder(folder: Path, target: Path) -> None:
    """A BERT model with mean pooling, at full precision. It is given token ids, not text."""
    config = _load(folder / "config.json")
    writer = gguf.GGUFWriter(target, "bert")
    _describe_size(writer, config)
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    vocabulary = _load(folder / "tokenizer.json")["model"]["vocab"]
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for key, weights in load_file(folder / "model.safetensors").items():
        if not key.startswith("pooler.") and key != "embeddings.position_ids":
            writer.add_tensor(str(names.get_name(key, try_suffixes=[".weight", ".bias"])), weights)
    _write(writer)


def _write(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _load(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _describe_size(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    _describe_size(writer, config)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _load(folder / "tokenizer.json")
    added_tokens = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {one["content"]: one["id"] for one in added_tokens}
    tokens = sorted(vocabulary, key=vocabulary.get)
    added_types = {
        token["content"]: gguf.TokenType["CONTROL" if token["special"] else "USER_DEFINED"]
        for token in added_tokens
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]][1])
    writer.add_token_list(tokens)
    writer.add_token_types([added_types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    # The current date in a prompt would invalidate cached prefixes and change responses daily.
    template = _CURRENT_DATE_LINE.sub("", _read_chat_template(folder))
    writer.add_chat_template(_DISABLE_THINKING + template)


def _read_chat_template(directory: Path) -> str:
    if (path := directory / "chat_template.jinja").exists():
        return path.read_text(encoding="utf-8")
    return str(_load(directory / "tokenizer_config.json").get("chat_template", ""))


def _interleave_rotary_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """transformers keeps each head's two rotary halves apart; llama.cpp expects them in pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_tensor(writer: gguf.GGUFWriter, name: str, weights: NDArray[np.float32]) -> None:
    if weights.ndim == 1:
        writer.add_tensor(name, weights)
        return
    # The embedding doubles as the output layer, where 4 bits lose too much.
    kinds = gguf.GGMLQuantizationType
    kind = kinds.Q4_0 if name.startswith("blk.") else kinds.Q8_0
    writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
