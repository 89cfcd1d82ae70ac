import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.english.tagging import join, tag


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Works great.", "VBZ JJ ."),
        ("Love this pan!", "VBP DT NN ."),
        ("The lid leaks", "DT NN VBZ"),
        ("Great hotel rooms", "JJ NN NNS"),
        ("The hotel rooms are small", "DT NN NNS VBP JJ"),
        ("The handle broke after 2 days", "DT NN VBD IN CD NNS"),
        ("The lid cracked", "DT NN VBD"),
        ("The lid was cracked", "DT NN VBD VBN"),
        ("I didn't like it", "PRP VBD RB VB PRP"),
        ("It's the hotel's fault", "PRP VBZ DT NN POS NN"),
        ("Easy to clean", "JJ TO VB"),
        ("DO NOT BUY", "VBP RB VB"),
    ],
)
def test_review_language_gets_its_tags(text, tags):
    assert [word.tag for word in tag(text)] == tags.split()


def test_contractions_come_apart_and_numbers_do_not():
    assert [word.text for word in tag("Don't pay $3.50, it's well-worn...")] == (
        ["Do", "n't", "pay", "$", "3.50", ",", "it", "'s", "well-worn", "..."]
    )


def test_changing_a_result_does_not_change_the_cache():
    tag("It broke").clear()
    assert len(tag("It broke")) == 2


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["can't", "'s", " ", "U.S.", "-", "that ", "to "]) | st.text(max_size=4)).map("".join))
def test_join_restores_the_sentence(text):
    assert join(tag(text)) == " ".join(text.split())


def test_tagging_does_not_pay_for_importing_nltk():
    script = "import sys, toplabel_torch.english.tagging as t; t.tag('Fine'); sys.exit('nltk' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
