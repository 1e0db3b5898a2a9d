"""Turn distilgpt2's published weights into an ONNX graph that scores tokens in 8-bit arithmetic.

It differs from a stock export in three ways:

- Each row of activations is quantised by its own scale. ONNX Runtime's quantiser uses one scale for the batch, which
  would make a text's scores depend on the other texts.
- Its rows are the nodes of a prefix tree; see `bot.critic.batch`.
- A probability is normalised over the commonest third of the vocabulary, and the token itself. The rest holds little
  of the mass, and would be a third of all the work.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from numpy.typing import NDArray
from safetensors import safe_open

from bot.critic.folder import GRAPH, VOCABULARY, WEIGHTS

_LAYERS = 6
_COMMON_TOKENS = 16384  # GPT-2 numbers its tokens from the commonest down.
_MAX_WEIGHT = 63  # With 127, sums overflow 16 bits on x86 processors that lack VNNI.

Tensors = dict[str, NDArray[np.generic]]

_HEADER = """
<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1, "critic": 1]>
critic (int64[rows] tokens, int64[rows] positions, int64[texts, width] paths, int64[rows] cells,
        int64[scored] predictors, int64[scored] targets) => (float[scored] log_probs)
"""

_EMBED = """
    halves = Gather(embeddings, tokens)
    meanings = Cast<to = 1>(halves)
    places = Gather(position_embeddings, positions)
    x0 = Add(meanings, places)
    mask = critic.CausalMask(paths)
"""

_LAYER = """
    a{n} = LayerNormalization(x{n}, ln_1_weight{n}, ln_1_bias{n})
    qkv{n} = critic.Linear(a{n}, attn_c_attn_weight{n}, attn_c_attn_scale{n}, attn_c_attn_bias{n})
    b{n} = critic.Attend(qkv{n}, paths, cells, mask)
    c{n} = critic.Linear(b{n}, attn_c_proj_weight{n}, attn_c_proj_scale{n}, attn_c_proj_bias{n})
    d{n} = Add(x{n}, c{n})
    e{n} = LayerNormalization(d{n}, ln_2_weight{n}, ln_2_bias{n})
    f{n} = critic.Linear(e{n}, mlp_c_fc_weight{n}, mlp_c_fc_scale{n}, mlp_c_fc_bias{n})
    g{n} = com.microsoft.FastGelu(f{n})
    h{n} = critic.Linear(g{n}, mlp_c_proj_weight{n}, mlp_c_proj_scale{n}, mlp_c_proj_bias{n})
    x{next} = Add(d{n}, h{n})
"""

_PREDICT = f"""
    final = LayerNormalization(x{_LAYERS}, ln_f_weight, ln_f_bias)
    evened = Div(final, head_evening)
    logits = critic.Linear(evened, head_weight, head_scale, head_bias)
    row_totals = critic.LogSumExp(logits)
    totals = Gather(row_totals, predictors)

    states = Gather(final, predictors)
    target_halves = Gather(embeddings, targets)
    target_meanings = Cast<to = 1>(target_halves)
    centred = Sub(target_meanings, mean_embedding)
    products = Mul(states, centred)
    last_axis = Constant<value_ints = [1]>()
    target_logits = ReduceSum<keepdims = 0>(products, last_axis)
    log_ratios = Sub(target_logits, totals)

    # The total leaves out a rare token, so its ratio is odds and not yet a probability.
    common = Constant<value_int = {_COMMON_TOKENS}>()
    zero = Constant<value_float = 0.0>()
    is_common = Less(targets, common)
    if_common = Min(log_ratios, zero)
    against = Neg(log_ratios)
    surprise = Softplus(against)
    if_rare = Neg(surprise)
    log_probs = Where(is_common, if_common, if_rare)
"""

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
CausalMask (paths) => (mask) {
    width = Shape<start = 1>(paths)
    square = Concat<axis = 0>(width, width)
    hidden = ConstantOfShape<value = float[1] {-1e9}>(square)
    above_diagonal = Constant<value_int = 1>()
    mask = Trilu(hidden, above_diagonal)
}

<domain: "critic", opset_import: ["": 21]>
Attend (qkv, paths, cells, mask) => (y) {
    by_head = Constant<value_ints = [0, 0, 36, 64]>()
    by_cell = Constant<value_ints = [-1, 768]>()
    scale = Constant<value_float = 0.125>()
    by_text = Gather(qkv, paths)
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

# LogSoftmax subtracts the wanted sum from every column, and is many times faster than ReduceLogSumExp.
<domain: "critic", opset_import: ["": 21]>
LogSumExp (x) => (y) {
    first = Constant<value_int = 0>()
    normalised = LogSoftmax(x)
    before = Gather<axis = 1>(x, first)
    after = Gather<axis = 1>(normalised, first)
    y = Sub(before, after)
}
"""


def convert_model(source: Path, target: Path) -> None:
    """Write the graph, its weights and the vocabulary into `target`, from the publisher's files in `source`."""
    layers = "".join(_LAYER.format(n=n, next=n + 1) for n in range(_LAYERS))
    model = onnx.parser.parse_model(f"{_HEADER} {{ {_EMBED} {layers} {_PREDICT} }} {_FUNCTIONS}")
    for name, tensor in _convert_weights(source / "model.safetensors").items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(tensor, name))
    # Weights in a file of their own are mapped into memory, so embeddings that no text uses are never read.
    onnx.save(model, target / GRAPH, save_as_external_data=True, location=WEIGHTS)
    vocabulary = json.loads((source / "tokenizer.json").read_bytes())["model"]["vocab"]
    (target / VOCABULARY).write_text(json.dumps(vocabulary), encoding="ascii")


def _convert_weights(path: Path) -> Tensors:
    """Return every tensor that the graph names."""
    with safe_open(path, framework="numpy") as file:

        def read(name: str) -> NDArray[np.float32]:
            return np.asarray(file.get_tensor(f"transformer.{name}"), dtype=np.float32)

        tensors = _convert_ends(read("wte.weight"), read("ln_f.weight"), read("ln_f.bias"))
        tensors["position_embeddings"] = read("wpe.weight")
        for n in range(_LAYERS):
            for norm in ("ln_1", "ln_2"):
                tensors[f"{norm}_weight{n}"] = read(f"h.{n}.{norm}.weight")
                tensors[f"{norm}_bias{n}"] = read(f"h.{n}.{norm}.bias")
            for linear in ("attn.c_attn", "attn.c_proj", "mlp.c_fc", "mlp.c_proj"):
                name = linear.replace(".", "_")
                tensors[f"{name}_weight{n}"], tensors[f"{name}_scale{n}"] = _quantise(read(f"h.{n}.{linear}.weight"))
                tensors[f"{name}_bias{n}"] = read(f"h.{n}.{linear}.bias")
    return tensors


def _convert_ends(embeddings: NDArray[np.float32], gain: NDArray[np.float32], bias: NDArray[np.float32]) -> Tensors:
    """Return the embeddings and the output layer, which GPT-2 makes from the same table."""
    # A few of the last layer's features are a hundred times the rest, which would leave the rest no precision. Moving
    # their gain into the weights, and centring the weights, changes no probability.
    evening = np.maximum(np.abs(gain), 1)
    mean = embeddings[:_COMMON_TOKENS].mean(axis=0)
    weight, scale = _quantise(((embeddings[:_COMMON_TOKENS] - mean) * evening).T)
    return {
        "embeddings": embeddings.astype(np.float16),
        "mean_embedding": mean,
        "ln_f_weight": gain,
        "ln_f_bias": bias,
        "head_evening": evening,
        "head_weight": weight,
        "head_scale": scale,
        "head_bias": np.zeros_like(scale),
    }


def _quantise(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Round a matrix to small integers, with a scale for each column."""
    scale = np.abs(weight).max(axis=0) / _MAX_WEIGHT
    return np.rint(weight / scale).astype(np.int8), scale
