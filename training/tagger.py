"""Rebuild the bundled tagger.

    python training/tagger.py teach DATA taught.jsonl     needs spaCy and en_core_web_md; 90 seconds on one core
    python training/tagger.py fit taught.jsonl            needs torch; 90 seconds

spaCy tags a sample of DATA and of training/sentences, and the network learns from its tags and from fragments cut
out of them. Electronics reviews and Opinosis are held out, and `fit` prints the agreement with spaCy there.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file

from toplabel_torch.english import tagger
from toplabel_torch.english.tagger import BUCKETS, EDGE, REACH, TAGS, UNKNOWN, WORD_TAGS
from toplabel_torch.english.tokens import Token, Tokens, split
from toplabel_torch.resources import wordnet

TEACHER = "en_core_web_md"
SAMPLES = {  # The most tokens to take.
    "reviews/hotels.jsonl.gz": 650_000,
    "reviews/imdb.jsonl.gz": 500_000,
    "reviews/kitchen.jsonl.gz": 300_000,
    "reviews/groceries.jsonl.gz": 200_000,
    "reviews/apps.jsonl.gz": 200_000,
    "clusters/qmsum_train.jsonl.gz": 120_000,
    "keyphrases/semeval2010.jsonl.gz": 120_000,
}
HELD_OUT = {"reviews/electronics.jsonl.gz": 50_000, "clusters/opinosis.jsonl": 40_000}

VOCABULARY, WIDTH, HIDDEN = 24_000, 48, 96
EPOCHS, BATCH, RATE = 4, 2048, 0.006
UNSURE = "?"  # In place of a tag that is not to be learnt.
NOUNS, FINITE = {"NN", "NNS"}, {"VBZ", "VBP", "VBD", "MD"}
MODIFIERS = {"JJ", "JJR", "JJS", "VBN", "VBG", "NN"}

Sentence = list[tuple[str, str]]  # Norms with their tags.


class Taught(NamedTuple):
    training: list[Sentence]
    held_out: dict[str, list[Sentence]]
    lower_case: Counter[str]  # Uses in lower case, less those with a capital inside a sentence.


def sentences_of(path: Path) -> list[str]:
    if path.suffix == ".tsv":
        return [line.split("\t")[1] for line in path.read_text("utf-8").splitlines()]
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    texts = (text for row in rows for text in row.get("sentences") or [row["text"], row.get("title") or ""])
    # Meeting transcripts mark noises in braces.
    parts = (part for text in texts for part in re.split(r"(?<=[.!?])\s+|\n|<br />", re.sub(r"\{\w+\}", "", text)))
    return [*dict.fromkeys(filter(str.strip, parts))]


def sample(path: Path, size: int) -> Iterator[list[Token]]:
    sentences = sentences_of(path)
    random.Random(0).shuffle(sentences)
    for tokens in map(split, sentences):
        if size <= 0:
            return
        if len(tokens) <= 60:
            size -= len(tokens)
            yield tokens


def for_teacher(tokens: list[Token]) -> list[str]:
    """Plain spelling: the teacher takes the words of a Headline or a SHOUT for names, and does not know "nt"."""
    headline = sum(token.text[0].isupper() for token in tokens) > 2 * sum(token.text[0].islower() for token in tokens)
    words = [
        norm if headline or text.lower() != norm or (text.isupper() and len(text) > 2) else text
        for text, norm, _ in tokens
    ]
    return [word[0].upper() + word[1:] if at == 0 or word == "i" else word for at, word in enumerate(words)]


def teach(data: Path, taught: Path) -> None:
    import spacy

    teacher = spacy.load(TEACHER, enable=["tok2vec", "tagger"])
    sources = {name: (data / name, size) for name, size in (SAMPLES | HELD_OUT).items()}
    sources |= {path.name: (path, 10**6) for path in sorted((Path(__file__).parent / "sentences").glob("*.tsv"))}
    with taught.open("w") as output:
        for source, (path, size) in sources.items():
            sentences = [*sample(path, size)]
            docs = (spacy.tokens.Doc(teacher.vocab, for_teacher(tokens)) for tokens in sentences)
            for tokens, doc in zip(sentences, teacher.pipe(docs, batch_size=64), strict=True):
                row = {"source": source, "tokens": tokens, "tags": [token.tag_ for token in doc]}
                print(json.dumps(row), file=output)


def our_tag(norm: str, tag: str) -> str:
    tag = {"NNP": "NN", "NNPS": "NNS"}.get(tag, tag)
    return tagger.tag_by_rule(norm) or (tag if tag in WORD_TAGS else UNSURE)


def read(path: Path) -> Taught:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    taught = Taught([], defaultdict(list), Counter())
    for row in rows:
        if row["source"] not in HELD_OUT and any(text.islower() for text, _, _ in row["tokens"]):
            for at, (text, norm, _) in enumerate(row["tokens"]):
                taught.lower_case[norm] += 1 if text.islower() else -(at > 0)
    for row in rows:
        held_out, sentence = row["source"] in HELD_OUT, []
        for (_, norm, _), tag in zip(row["tokens"], row["tags"], strict=True):
            # Without its capital, the "Great" of "Great Wall" is no noun.
            doubtful = not held_out and tag.startswith("NNP") and taught.lower_case[norm] > 0
            sentence.append((norm, UNSURE if doubtful else our_tag(norm, tag)))
        (taught.held_out[row["source"]] if held_out else taught.training).append(sentence)
    return taught


def count_tags(sentences: list[Sentence]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (norm, tag), count in Counter(pair for sentence in sentences for pair in sentence).items():
        if tag != UNSURE:
            counts[norm][tag] = count
    return counts


def with_verb(sentence: Sentence, counts: dict[str, Counter[str]]) -> Sentence:
    """The teacher finds no verb in "The lid leaks" or "Works great". Take the word that is often one."""
    tags = [tag for _, tag in sentence]
    share = 0.2 if tags[0] == "DT" else 0.3  # A heading with no verb seldom has an article.
    if FINITE.isdisjoint(tags):
        for at, (norm, tag) in enumerate(sentence):
            after_subject = at == 0 or (tags[at - 1] == "NN" and tags[0] in ("DT", "PRP$", "NN"))
            if tag == "NNS" and after_subject and counts[norm]["VBZ"] > share * counts[norm].total():
                return [*sentence[:at], (norm, "VBZ"), *sentence[at + 1 :]]
    return sentence


def with_sound_as_noun(sentence: Sentence) -> Sentence:
    """The teacher learnt from the news, where "sound quality" would be like "sound advice"."""
    return [("sound", "NN") if pair == ("sound", "JJ") else pair for pair in sentence]


def subjects_of(sentences: list[Sentence]) -> dict[str, list[Sentence]]:
    """Phrases like "the lid" and "the room keys", under the pronoun that they can replace."""
    subjects = defaultdict(list)
    for sentence in sentences:
        for start in (at for at, (norm, _) in enumerate(sentence) if norm in ("the", "my")):
            end = next((at for at in range(start + 1, len(sentence)) if sentence[at][1] not in NOUNS), 0)
            if 2 <= end - start <= 3 and sentence[end][1] in FINITE:
                subjects["it" if sentence[end - 1][1] == "NN" else "they"].append(sentence[start:end])
    return subjects


def fragments(sentence: Sentence, subjects: dict[str, list[Sentence]]) -> Iterator[Sentence]:
    """What a hurried reviewer would write, with the tags that the teacher gave it in full."""
    for at, (norm, tag) in enumerate(sentence[:-1]):
        following, following_tag = sentence[at + 1]
        ends = (end for end in range(at + 2, len(sentence)) if sentence[end][1] in (".", ",", ":", "CC"))
        rest = sentence[at + 1 : next(ends, len(sentence))][:8]
        if norm in ("i", "we", "it", "they") and following_tag in FINITE | {"RB"} and following != "'s":
            if tagger.tag_by_rule(following) or following in ("is", "was", "are", "were", "am", "have", "had"):
                if random.random() < 0.15 and len(rest) > 2 and rest[1][1] in ("JJ", "RB"):
                    yield rest[1:]  # "Easy to clean"
            elif random.random() < (0.8 if norm == "it" else 0.15):
                yield rest  # "Works great"
            if norm in subjects and following_tag in FINITE and random.random() < 0.5:
                yield random.choice(subjects[norm])[random.random() < 0.4 :] + rest  # "Battery drains fast"
        elif tag in ("DT", "PRP$") and random.random() < 0.15:
            end = next((end for end, (_, each) in enumerate(rest) if each not in MODIFIERS | NOUNS), len(rest))
            if end and rest[end - 1][1] in NOUNS:
                yield rest if at == 0 else rest[:end]  # "Staff were kind", "remote control design"


def short_clauses(counts: dict[str, Counter[str]], subjects: dict[str, list[Sentence]]) -> Iterator[Sentence]:
    """As in "The lid leaks" and "Doors rattle", which are rare in prose, and their look-alikes: "the room keys"."""
    adverbs = [norm for norm in counts if norm.endswith("ly") and counts[norm]["RB"] > 30] + ["fast", "well"] * 10
    for norm, tags in counts.items():
        for tag, pronoun in ("VBZ", "it"), ("VBD", "it"), ("VBP", "they"):
            if tags[tag] > 0.1 * tags.total():
                for _ in range(min(2 + 2 * tags[tag], 16 if tag == "VBZ" else 6)):
                    subject = random.choice(subjects[pronoun])[random.random() < 0.25 :]
                    if random.random() < 0.4:
                        yield [*subject * (random.random() < 0.6), (norm, tag), (random.choice(adverbs), "RB")]
                    elif tags["NNS"] < 0.8 * tags.total():
                        yield [*subject, (norm, tag)]
        if tags["NNS"] >= 0.8 * tags.total():
            for _ in range(min(tags["NNS"] // 3, 5)):
                yield [*random.choice(subjects["it"])[random.random() < 0.6 :], (norm, "NNS")]


def one_epoch(sentences: list[Sentence], counts: dict[str, Counter[str]]) -> list[Sentence]:
    """The sentences and fresh fragments, shuffled. Some lose their final stop, and some run on from the last."""
    subjects = subjects_of(sentences)
    pieces = [piece for sentence in sentences for piece in fragments(sentence, subjects)]
    pieces += short_clauses(counts, subjects)
    pieces = [[*piece, (random.choice("...!,"), UNSURE)] for piece in pieces] + sentences
    random.shuffle(pieces)
    texts: list[Sentence] = [[]]
    for piece in pieces:
        stopped, chance = piece[-1][0] in ".!?,", random.random()
        texts[-1] += piece[:-1] if stopped and chance < 0.4 else piece
        if not stopped or chance < 0.8:
            texts.append([])
    return texts


def train(sentences: list[Sentence], counts: dict[str, Counter[str]], words: list[str]) -> dict[str, np.ndarray]:
    import torch
    from torch.nn.functional import cross_entropy, embedding_bag

    torch.manual_seed(0)
    numbers = {word: number for number, word in enumerate(words)}
    seen = {norm: id for id, norm in enumerate(sorted({EDGE} | {norm for each in sentences for norm, _ in each}))}
    rows = torch.tensor([tagger.features(norm, numbers) for norm in seen])
    # Hiding rare words now and then teaches the network to read endings.
    hiding = torch.tensor([1 / (2 + counts[norm].total()) if norm else 0.0 for norm in seen])
    classes = {tag: number for number, tag in enumerate(WORD_TAGS)}

    embeddings = torch.nn.Parameter(0.02 * torch.randn(BUCKETS + len(words), WIDTH))
    window, output = torch.nn.Linear((2 * REACH + 1) * WIDTH, HIDDEN), torch.nn.Linear(HIDDEN, len(WORD_TAGS))
    optimiser = torch.optim.AdamW(
        [embeddings, *window.parameters(), *output.parameters()], weight_decay=0.1, fused=True
    )
    for epoch in range(EPOCHS):
        texts = one_epoch(sentences, counts)
        ids = np.array([seen[norm] for text in texts for norm, _ in text])
        padded, places = tagger.spread(ids, np.cumsum([0, *map(len, texts)]), seen[EDGE])
        targets = torch.full((len(padded),), -1)
        targets[places] = torch.tensor([classes.get(tag, -1) for text in texts for _, tag in text])
        for start in range(REACH, len(padded) - BATCH - REACH, BATCH):
            optimiser.param_groups[0]["lr"] = RATE * (1 - (epoch + start / len(padded)) / EPOCHS)
            batch, wanted = torch.from_numpy(padded[start - REACH : start + BATCH + REACH]), targets[start:][:BATCH]
            features = rows[batch]
            features[torch.rand(len(batch)) < hiding[batch], :2] = BUCKETS + numbers[UNKNOWN]
            vectors = torch.dropout(embedding_bag(features, embeddings, mode="sum"), 0.15, train=True)
            learnt = (wanted >= 0).nonzero()[:, 0]
            windows = vectors.index_select(0, (learnt[:, None] + torch.arange(2 * REACH + 1)).flatten())
            loss = cross_entropy(output(window(windows.view(len(learnt), -1)).relu()), wanted[learnt])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    embeddings.requires_grad_(False)
    scale = embeddings.abs().max() / 127
    weights = {
        "embeddings": (embeddings / scale).round().to(torch.int8),
        "window": window.weight.T.reshape(-1, WIDTH, HIDDEN) * scale,
        "window_bias": window.bias,
        "output": output.weight.T,
        "output_bias": output.bias,
    }
    return {name: array.detach().contiguous().numpy() for name, array in weights.items()}


def describe(words: list[str], counts: dict[str, Counter[str]], lower_case: Counter[str]) -> dict[str, np.ndarray]:
    listed = {word for word in words if all(map(wordnet.senses, word.split("-")))}
    usual, settled, ordinary = [], [], []
    for word in words:
        tag, count = (counts[word].most_common(1) or [("SYM", 0)])[0]
        usual.append(TAGS.index(tag))
        settled.append(count >= 100 and count >= 0.997 * counts[word].total())
        # WordNet lacks function words, new words and typos. A typo is rare, or close to a word that it has.
        spelt_well = word in listed or count >= 200
        if not spelt_well and count >= 10:
            spelt_well = not wordnet.part_of_speech(tag) or not get_close_matches(word, listed, cutoff=0.8)
        ordinary.append(word == "i" or (lower_case[word] > 0 and spelt_well))
    return {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "usual": np.array(usual, np.uint8),
        "settled": np.array(settled),
        "ordinary": np.array(ordinary),
    }


def fit(path: Path) -> None:
    random.seed(0)
    taught = read(path)
    counts = count_tags(taught.training)
    sentences = [with_verb(with_sound_as_noun(sentence), counts) for sentence in taught.training]
    counts = count_tags(sentences)
    ranked = sorted(counts, key=lambda norm: (-counts[norm].total(), -taught.lower_case[norm], len(norm)))
    words = [EDGE, UNKNOWN, *ranked[:VOCABULARY]]
    save_file(train(sentences, counts, words) | describe(words, counts, taught.lower_case), tagger.WEIGHTS)

    for source, held_out in taught.held_out.items():
        found = tagger.tag_tokens(Tokens.of([[norm for norm, _ in sentence] for sentence in held_out]))
        wanted = np.array([tag for sentence in held_out for _, tag in sentence])
        agreed = (np.array(TAGS)[found] == wanted)[np.isin(wanted, WORD_TAGS)]
        print(f"{source}: {agreed.mean():.1%} of {len(agreed):,} words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    teaching, fitting = steps.add_parser("teach"), steps.add_parser("fit")
    teaching.add_argument("data", type=Path)
    for step in teaching, fitting:
        step.add_argument("taught", type=Path)
    arguments = parser.parse_args()
    if arguments.step == "teach":
        teach(arguments.data, arguments.taught)
    else:
        fit(arguments.taught)


if __name__ == "__main__":
    main()
