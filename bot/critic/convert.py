"""Turn DistilRoBERTa's published weights into an ONNX graph that gives each token's state, in 8-bit arithmetic.

It differs from a stock export in three ways:

- Each token's activations are quantised by their own scale. ONNX Runtime's quantiser uses one scale for the batch,
  which would let the other texts sway a verdict.
- Only attention works on padding.
- It stops after five of the six layers. The last prepares to guess masked words, and tells less about grammar.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from numpy.typing import NDArray
from safetensors import safe_open

from bot.critic.folder import GRAPH, VOCABULARY, WEIGHTS

_LAYERS = 5
_FIRST_POSITION = 2  # RoBERTa's count starts after the id of its padding.
_MARKS = ["<s>", "</s>"]
_WIDTH = 768
# These features of a state are up to thirty times the rest, which would leave the rest no precision. The layers that
# read a state divide them by so much, and have weights that are larger to match.
_EVENING = {588: 6, 77: 3, 453: 3, 330: 2}
_READ_A_STATE = ("qkv", "up")
_MAX_WEIGHT = 63  # With 127, sums overflow 16 bits on x86 processors that lack VNNI.

Tensors = dict[str, NDArray[np.generic]]

_HEADER = f"""
<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1, "critic": 1]>
critic (int64[rows] tokens, int64[rows] positions, int64[texts, width] grid, int64[rows] cells,
        float[texts, 1, 1, width] mask) => (float[rows, {_WIDTH}] x{_LAYERS})
"""

_EMBED = """
    halves = Gather(embeddings, tokens)
    meanings = Cast<to = 1>(halves)
    places = Gather(position_embeddings, positions)
    placed = Add(meanings, places)
    x0 = LayerNormalization(placed, embedding_gain, embedding_bias)
"""

_LAYER = """
    x_even{n} = Div(x{n}, evening)
    qkv{n} = critic.Linear(x_even{n}, qkv_weight{n}, qkv_scale{n}, qkv_bias{n})
    a{n} = critic.Attend(qkv{n}, grid, cells, mask)
    b{n} = critic.Linear(a{n}, mix_weight{n}, mix_scale{n}, mix_bias{n})
    c{n} = Add(x{n}, b{n})
    d{n} = LayerNormalization(c{n}, middle_gain{n}, middle_bias{n})
    d_even{n} = Div(d{n}, evening)
    e{n} = critic.Linear(d_even{n}, up_weight{n}, up_scale{n}, up_bias{n})
    f{n} = com.microsoft.FastGelu(e{n})
    g{n} = critic.Linear(f{n}, down_weight{n}, down_scale{n}, down_bias{n})
    h{n} = Add(d{n}, g{n})
    x{next} = LayerNormalization(h{n}, end_gain{n}, end_bias{n})
"""
# What the publisher calls each part of a layer.
_LINEARS = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
}
_NORMS = {"middle": "attention.output.LayerNorm", "end": "output.LayerNorm"}

_FUNCTIONS = """
<domain: "critic", opset_import: ["": 21, "com.microsoft": 1]>
Linear (x, weight, scale, bias) => (y) {
    last_axis = Constant<value_ints = [1]>()
    levels = Constant<value_float = 127.0>()
    one = Constant<value_float = 1.0>()
    zero_point = Constant<value = uint8 {128}>()
    sizes = Abs(x)
    largest = ReduceMax(sizes, last_axis)
    step = Div(largest, levels)
    steps = Div(x, step)
    bytes = QuantizeLinear(steps, one, zero_point)
    product = com.microsoft.MatMulIntegerToFloat(bytes, weight, one, scale, zero_point)
    scaled = Mul(product, step)
    y = Add(scaled, bias)
}

<domain: "critic", opset_import: ["": 21]>
Attend (qkv, grid, cells, mask) => (y) {
    by_head = Constant<value_ints = [0, 0, 36, 64]>()
    by_cell = Constant<value_ints = [-1, 768]>()
    scale = Constant<value_float = 0.125>()
    by_text = Gather(qkv, grid)
    heads = Reshape(by_text, by_head)
    heads_first = Transpose<perm = [0, 2, 1, 3]>(heads)
    queries, keys, values = Split<axis = 1, num_outputs = 3>(heads_first)
    keys_across = Transpose<perm = [0, 1, 3, 2]>(keys)
    matches = MatMul(queries, keys_across)
    scaled = Mul(matches, scale)
    masked = Add(scaled, mask)
    attention = Softmax(masked)
    mixed = MatMul(attention, values)
    heads_last = Transpose<perm = [0, 2, 1, 3]>(mixed)
    flat = Reshape(heads_last, by_cell)
    y = Gather(flat, cells)
}
"""


def convert_model(source: Path, target: Path) -> None:
    """Write the graph, its weights and the vocabulary into `target`, from the publisher's files in `source`."""
    vocabulary, published_ids = _order_vocabulary(source / "tokenizer.json")
    layers = "".join(_LAYER.format(n=n, next=n + 1) for n in range(_LAYERS))
    model = onnx.parser.parse_model(f"{_HEADER} {{ {_EMBED} {layers} }} {_FUNCTIONS}")
    for name, tensor in _convert_weights(source / "model.safetensors", published_ids).items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(tensor, name))
    # Weights in a file of their own are mapped into memory, so embeddings that no text uses are never read.
    onnx.save(model, target / GRAPH, save_as_external_data=True, location=WEIGHTS)
    (target / VOCABULARY).write_text(json.dumps(vocabulary), encoding="ascii")


def _order_vocabulary(path: Path) -> tuple[list[str], list[int]]:
    """List the tokens in the order of their merges, as tiktoken needs, and the published ids of those and the marks."""
    published = json.loads(path.read_bytes())["model"]
    single_bytes = [token for token in published["vocab"] if len(token) == 1]
    vocabulary = single_bytes + [merge.replace(" ", "") for merge in published["merges"]]
    return vocabulary, [published["vocab"][token] for token in vocabulary + _MARKS]


def _convert_weights(path: Path, published_ids: list[int]) -> Tensors:
    """Return every tensor that the graph names."""
    with safe_open(path, framework="numpy") as file:

        def read(*names: str) -> NDArray[np.float32]:
            return np.concatenate([file.get_tensor(f"roberta.{name}") for name in names])

        places = read("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
        evening = np.array([_EVENING.get(feature, 1) for feature in range(_WIDTH)], dtype=np.float32)
        tensors: Tensors = {
            "evening": evening,
            "embeddings": read("embeddings.word_embeddings.weight").astype(np.float16)[published_ids],
            "position_embeddings": places + read("embeddings.token_type_embeddings.weight"),
            "embedding_gain": read("embeddings.LayerNorm.weight"),
            "embedding_bias": read("embeddings.LayerNorm.bias"),
        }
        for n in range(_LAYERS):
            for name, part in _NORMS.items():
                tensors[f"{name}_gain{n}"] = read(f"encoder.layer.{n}.{part}.weight")
                tensors[f"{name}_bias{n}"] = read(f"encoder.layer.{n}.{part}.bias")
            for name, parts in _LINEARS.items():
                weight = read(*(f"encoder.layer.{n}.{part}.weight" for part in parts))
                weight *= evening if name in _READ_A_STATE else 1
                tensors[f"{name}_weight{n}"], tensors[f"{name}_scale{n}"] = _quantise(weight.T)
                tensors[f"{name}_bias{n}"] = read(*(f"encoder.layer.{n}.{part}.bias" for part in parts))
    return tensors


def _quantise(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Round a matrix to small integers, with a scale for each column."""
    scale = np.abs(weight).max(axis=0) / _MAX_WEIGHT
    return np.rint(weight / scale).astype(np.int8), scale
