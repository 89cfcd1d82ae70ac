import pytest

from toplabel_torch.reading.headings import heading_polarity

HEADINGS = {
    1: ("Pros|PRO:|Liked|The good|Positive_Review|likedText|What do you like best?|What did we do well?|Strengths"),
    -1: (
        "Cons|Con:|Negative_Review|The bad|What do you dislike?|What could we improve?|What did you like least?"
        "|What didn’t you like?|What I don't like|Not so good|What would you like us to do better?|Least favourite"
        "|What didn't go well?|areas_for_improvement|Is there anything you would like to change?"
    ),
    0: (
        "Comments|Pros and cons|Likes/dislikes|AirPods Pro|Anything else you would like to tell us?|Update|Not bad"
        "|How did you like it?|What problems is the product solving?|What did you like or not like?|Best regards|"
    ),
}


@pytest.mark.parametrize(("heading", "polarity"), [(h, p) for p, all_ in HEADINGS.items() for h in all_.split("|")])
def test_heading_asks_for_praise_complaint_or_neither(heading, polarity):
    assert heading_polarity(heading) == polarity
