"""Rebuild the bundled model that tells a customer's words from a site's and from a company's reply.

    python training/voices.py

It learns from training/boilerplate, training/sentences and training/written, which are model-written.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from toplabel_torch.corpus.boilerplate import templates
from toplabel_torch.corpus.voices import WEIGHTS, Voice, features

HERE = Path(__file__).parent
# Sentences that seldom recur are many, and matter less than the phrases that could be taken for boilerplate.
SENTENCE_WEIGHT = 0.03
WRITTEN_STEP = 3  # One in so many of training/written is enough.


def lines(path: Path) -> list[str]:
    return [line.rpartition("\t")[2] for line in path.read_text("utf-8").splitlines() if line]


def main() -> None:
    examples = [(text, voice, 1.0) for voice in Voice for text in lines(HERE / f"boilerplate/{voice.name.lower()}.txt")]
    for path in sorted(HERE.glob("sentences/*.tsv")):
        examples += [(text, Voice.CUSTOMER, SENTENCE_WEIGHT) for text in lines(path)]
    written = [line[2:] for path in sorted(HERE.glob("written/*.txt")) for line in lines(path) if line[0] in "+-"]
    examples += [(text, Voice.CUSTOMER, SENTENCE_WEIGHT) for text in written[::WRITTEN_STEP]]
    texts, labels, weights = zip(*examples, strict=True)
    inputs, model = features(templates(pa.array(texts)).to_pylist()), LogisticRegression(C=20, max_iter=500)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    guesses = cross_val_predict(model, inputs, labels, cv=folds, params={"sample_weight": np.array(weights)})
    print(f"Held out, by {', '.join(voice.name for voice in Voice)}:\n{confusion_matrix(labels, guesses)}")
    model.fit(inputs, labels, sample_weight=weights)
    arrays = {"weights": model.coef_.T, "bias": model.intercept_}
    save_file({name: np.ascontiguousarray(array, np.float32) for name, array in arrays.items()}, WEIGHTS)


if __name__ == "__main__":
    main()
