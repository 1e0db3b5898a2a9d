"""The files of a prepared model."""

GRAPH = "model.onnx"
WEIGHTS = "weights.bin"
VOCABULARY = "vocabulary.json"
