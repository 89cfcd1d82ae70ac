"""Hugging Face models behind small batched functions. The only module that imports transformers."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from toplabel_torch.errors import SettingsError
from toplabel_torch.paths import user_path

MAX_TOKENS = 128
BATCH_TOKENS = {"cpu": 1024, "cuda": 32768}
_E5 = re.compile(r"(?i)\be5\b")


@cache
def _load(name: str, head: str, device: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError:
        raise SettingsError(
            "Transformer models need the 'neural' extra: pip install 'toplabel_torch[neural]'."
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = str(user_path(name)) if name.startswith("~") else name
    try:  # A saved run may name the model, so code that comes with a model is never run.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = getattr(transformers, f"AutoModel{head}").from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise SettingsError(f"Cannot load the model {name!r}: {str(error).splitlines()[0]}") from None
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token or tokenizer.unk_token
    tokenizer.padding_side = "right"  # Positions count from the left, and so does the pooling here.
    return tokenizer, model.to(device, _precision(device)).eval()


def _precision(device: str) -> torch.dtype:
    """Half precision is about three times as fast where the processor has it, and far slower where it has not."""
    if device != "cpu":
        return torch.float16
    return torch.bfloat16 if has_bfloat16() else torch.float32


def has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()


class Transformer:
    """A model by its hub name or folder. It is loaded once for each process and device."""

    head = ""

    def __init__(self, name: str, device: str = "auto") -> None:
        self.device = torch.device(device if device != "auto" else "cuda" if torch.cuda.is_available() else "cpu")
        self.tokenizer, self.model = _load(name, self.head, str(self.device))

    @torch.no_grad()
    def _map(self, read: Callable[[Any, Any], Tensor], *columns: Sequence[str]) -> Tensor:
        """A row for each text or pair, from `read(inputs, outputs)`. Batches hold texts of like length."""
        encoded = self.tokenizer(*map(list, columns), truncation=True, max_length=MAX_TOKENS)
        lengths = torch.tensor([*map(len, encoded["input_ids"])])
        order, parts = lengths.argsort(descending=True, stable=True), []
        for rows in self._batches(order, lengths):
            batch = {name: [values[row] for row in rows] for name, values in encoded.items()}
            inputs = self.tokenizer.pad(batch, return_tensors="pt").to(self.device)
            parts.append(read(inputs, self.model(**inputs)).float().cpu())
        return torch.cat(parts)[order.argsort()]

    def _batches(self, order: Tensor, lengths: Tensor) -> Iterator[list[int]]:
        while len(order):
            size = BATCH_TOKENS[self.device.type] // max(1, int(lengths[order[0]]))
            yield order[:size].tolist()
            order = order[size:]


class Classifier(Transformer):
    head = "ForSequenceClassification"

    @property
    def labels(self) -> list[str]:
        """In the order of the columns, in lower case."""
        names = self.model.config.id2label
        return [names[column].lower() for column in range(len(names))]

    def logits(self, *columns: Sequence[str]) -> Tensor:
        """(texts, labels), for one column of texts or two of pairs."""
        return self._map(lambda _, outputs: outputs.logits, *columns)


class PolarityClassifier(Classifier):
    """Any model whose labels say positive and negative, or count stars."""

    def __init__(self, name: str, device: str = "auto") -> None:
        super().__init__(name, device)
        self.praise, self.blame = (
            [column for column, label in enumerate(self.labels) if re.search(pattern, label)]
            for pattern in ("pos|[45] star", "neg|[12] star")
        )
        if not (self.praise and self.blame):
            raise SettingsError(f"{name} is not a polarity model: its labels are {', '.join(self.labels)}.")

    def log_odds(self, texts: Sequence[str]) -> Tensor:
        """(texts,): of praise against blame."""
        logits = self.logits(texts)
        return logits[:, self.praise].logsumexp(1) - logits[:, self.blame].logsumexp(1)


class Encoder(Transformer):
    """A sentence encoder, with the pooling and the prefix that its sentence-transformers files give."""

    def __init__(self, name: str, device: str = "auto") -> None:
        super().__init__(name, device)
        pooling, prompts = _config(name, "1_Pooling/config.json"), _config(name, "config_sentence_transformers.json")
        modes = [key.removeprefix("pooling_mode_") for key, on in pooling.items() if on is True and "mode" in key]
        self.pooling = pooling.get("pooling_mode") or next(iter(modes), "mean")
        # The E5 family needs a prefix, and says so only on its model cards.
        self.prefix = prompts.get("prompts", {}).get(prompts.get("default_prompt_name")) or "query: " * bool(
            _E5.search(name)
        )

    def embed(self, texts: Sequence[str]) -> Tensor:
        """(texts, width), at unit length."""
        return torch.nn.functional.normalize(self._map(self.pool, [self.prefix + text for text in texts]))

    def pool(self, inputs: Any, outputs: Any) -> Tensor:
        states, mask = outputs.last_hidden_state.float(), inputs["attention_mask"][:, :, None]
        if self.pooling.startswith("cls"):
            return states[:, 0]
        if self.pooling.startswith("last"):
            return states[torch.arange(len(states)), mask.sum((1, 2)) - 1]
        if self.pooling.startswith("max"):
            return states.masked_fill(mask == 0, -torch.inf).amax(1)
        return (states * mask).sum(1) / mask.sum(1)


@cache
def _config(name: str, file: str) -> dict[str, Any]:
    from transformers.utils import cached_file

    try:
        return json.loads(Path(str(cached_file(name, file))).read_bytes())
    except OSError:
        return {}


class LanguageModel(Transformer):
    head = "ForCausalLM"

    def mean_log_probabilities(self, texts: Sequence[str]) -> Tensor:
        """(texts,): the log probability a token."""

        def mean(inputs: Any, outputs: Any) -> Tensor:
            targets = inputs["input_ids"].masked_fill(inputs["attention_mask"] == 0, -100)[:, 1:]
            losses = torch.nn.functional.cross_entropy(
                outputs.logits[:, :-1].flatten(0, 1).float(), targets.flatten(), reduction="none"
            )
            return -losses.view_as(targets).sum(1) / (targets >= 0).sum(1).clamp_min(1)

        # The first token has no probability of its own, so something must come before the text.
        start = self.tokenizer.bos_token or self.tokenizer.eos_token or "\n"
        return self._map(mean, [start + text for text in texts])


class Entailer(Classifier):
    """Any NLI model. The order of its labels is read from its config."""

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Tensor:
        """(pairs, 2): entailment, and contradiction. A model with no such label gives zero for the second."""
        columns = torch.tensor([[label.startswith(start) for start in ("entail", "contra")] for label in self.labels])
        if not columns[:, 0].any():
            name = self.model.name_or_path
            raise SettingsError(f"{name} is not an NLI model: its labels are {', '.join(self.labels)}.")
        return self.logits(premises, hypotheses).softmax(1) @ columns.float() if premises else torch.empty(0, 2)
