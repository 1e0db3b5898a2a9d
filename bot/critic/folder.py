"""The files of a prepared model."""

MODEL_NAME = "distilroberta"
# Inside `critic_dir`. Raise the number whenever the files change, so that older ones are never loaded.
MODEL_FOLDER = f"{MODEL_NAME}-v1"

GRAPH = "model.onnx"
WEIGHTS = "weights.bin"
VOCABULARY = "vocabulary.json"
