import json

import pytest
import torch

from toplabel_torch.resources.transformer import Encoder, LanguageModel

TEXTS = ["Loud.", "The fan is far too loud for a bedroom at night."]


def saved_copy(model, folder):
    model.model.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)
    return str(folder)


def test_an_encoder_uses_its_own_pooling_and_prefix(tmp_path):
    plain = Encoder("sentence-transformers/all-MiniLM-L6-v2", "cpu")
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    prompts = {"prompts": {"query": "about: "}, "default_prompt_name": "query"}
    (tmp_path / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    found = Encoder(saved_copy(plain, tmp_path), "cpu").embed(TEXTS[:1])[0]
    states = plain.model(**plain.tokenizer("about: Loud.", return_tensors="pt")).last_hidden_state[0].float().detach()
    assert torch.cosine_similarity(found, states[0], 0) > 0.999 > torch.cosine_similarity(found, states.mean(0), 0)
    assert (plain.prefix, Encoder("intfloat/e5-small-v2", "cpu").prefix) == ("", "query: ")


def test_a_fluency_model_may_lack_a_bos_token_and_pad_on_the_left(tmp_path):
    usual = LanguageModel("distilbert/distilgpt2", "cpu")
    folder = saved_copy(usual, tmp_path)
    config = json.loads((tmp_path / "tokenizer_config.json").read_text())
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config | {"bos_token": None, "padding_side": "left"}))
    (tmp_path / "special_tokens_map.json").unlink(missing_ok=True)
    odd = LanguageModel(folder, "cpu")
    assert odd.tokenizer.bos_token is None
    alone = [float(usual.mean_log_probabilities([text])) for text in TEXTS]
    assert odd.mean_log_probabilities(TEXTS).tolist() == pytest.approx(alone, abs=0.3)
