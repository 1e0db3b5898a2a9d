import random

import msgspec
import numpy as np
import pytest

from bot.critic import JoinedText
from bot.critic.folder import MODEL_FOLDER
from bot.critic.heads import WEIGHTS_FILE, Heads

GRADED = {
    JoinedText("I have been asked to apologise to the goose", (20,)): "23",
    JoinedText("the file that you sent me of the are late", (25,)): "00",
    JoinedText('"Thanks." "Any time."', (9,)): "2",
    JoinedText('"Thanks." "In the config file."', (9,)): "0",
}


def test_fitted_heads_load_and_follow_the_grades(critic_dir, tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    from benchmarks.quality import fit_critic
    from bot.critic.model import LanguageModel

    (tmp_path / "0-0.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(GRADED))
    (tmp_path / "0-0-grades.txt").write_text("".join(f"{n} {grade}\n" for n, grade in enumerate(GRADED.values(), 1)))
    model = LanguageModel(critic_dir / MODEL_FOLDER)
    for module in ("bot.critic.heads", "benchmarks.quality.fit_critic"):
        monkeypatch.setattr(f"{module}.WEIGHTS_FILE", tmp_path / "heads.csv")
    monkeypatch.setattr(fit_critic, "SWAPPED_COPIES", 4)
    monkeypatch.setattr(fit_critic, "SHORTENED_COPIES", 2)
    fit_critic.fit_heads(model, tmp_path, random.Random(0))
    good, bad, answer, stray = map(Heads().give_verdict, model.extract_features(GRADED))
    assert good.soundness > bad.soundness and good.humour > bad.humour and answer.relevance > stray.relevance
    assert np.loadtxt(tmp_path / "heads.csv", delimiter=",").shape == np.loadtxt(WEIGHTS_FILE, delimiter=",").shape
