"""Carries the user's merging and hiding of topics into the table of sentences."""

import pandas as pd

from toplabel_torch.pipeline.run import Labelling


def moved_sentences(sentences: pd.DataFrame, labelling: Labelling) -> pd.DataFrame:
    """What the model gave is kept in `fitted_topic` and `fitted_also`, so that an edit can be undone."""
    if not labelling.moved and "fitted_topic" not in sentences:
        return sentences
    targets = [labelling.moved.get(topic.id, topic.id) for topic in labelling.topics]
    fitted = sentences.get("fitted_topic", sentences["topic"])
    topics = pd.array(targets, "Int32").take(fitted.to_numpy(int, na_value=-1), allow_fill=True)
    if "also" not in sentences:
        return sentences.assign(topic=topics, fitted_topic=fitted)
    fitted_also = sentences.get("fitted_also", sentences["also"])
    also = fitted_also.to_numpy(object, copy=True)
    for place in fitted_also.notna().to_numpy().nonzero()[0]:
        own = dict.fromkeys(targets[topic] for topic in (fitted.iat[place], *also[place]))
        first, *others = [topic for topic in own if topic is not None] or [None]
        topics[place], also[place] = first, others or None
    return sentences.assign(topic=topics, also=also, fitted_topic=fitted, fitted_also=fitted_also)
