import pytest

from toplabel_torch.corpus.conversation import spoken_text


def test_a_mail_keeps_only_its_own_body():
    mail = (
        "From: Ann <ann@example.org>\nSubject: Re: lunch\n\nHi Bob,\n\nOn Monday, Bob wrote:\n> Is the printer fixed?\n"
        "The printer jams.\nIt needs a new roller.\n\nBest regards,\nAnn Lee\nHead of purchasing"
    )
    assert spoken_text(mail) == "The printer jams. It needs a new roller."


@pytest.mark.parametrize(
    ("turn", "said"),
    [
        ("#Person1#: I need a visa.", "I need a visa."),
        ("Project Manager: {vocalsound} Um , the , uh , T_V_ is , you know , big .", "the TV is big ."),
        ("I don ' t have any.", "I don't have any."),
        ("Agreed.\n-----Original Message-----\nShall we meet?", "Agreed."),
        ("Agreed.\n-- \nAnn, who sells boats", "Agreed."),
    ],
)
def test_tags_marks_and_fillers_go(turn, said):
    assert spoken_text(turn) == said


@pytest.mark.parametrize("turn", ["", "&gt; Is it fixed?", "cheers", "Graham Oliver", "Mm-hmm .", "http://example.org"])
def test_furniture_alone_says_nothing(turn):
    assert spoken_text(turn) == ""


@pytest.mark.parametrize(
    "turn", ["Do you know the way?", "Thanks to the fan, it stays cool.", "Great Hotel", "A 35 mm lens at 3:30."]
)
def test_look_alikes_stay(turn):
    assert spoken_text(turn) == turn
