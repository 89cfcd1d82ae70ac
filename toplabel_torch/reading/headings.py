"""Whether a column's name, a line's heading or a form's question asks for praise or for complaints."""

import re

from toplabel_torch.reading.names import words

_PRAISE = re.compile(
    r"\b(pros|positives?|like[sd]?|love[sd]?|enjoy(ed)?|good|great|best|well|favou?rites?|strengths?|strong points"
    r"|advantages?|upsides?|plus(es| points)|highlights?|praise|compliments?|satisfied|happy)\b|^(the )?(pro|plus)$"
)
_COMPLAINT = re.compile(
    r"\b(cons|negatives?|dislike[sd]?|hate[sd]?|bad|badly|ugly|worst|wrong|weak(ness(es)?| points)|disadvantages?"
    r"|downsides?|drawbacks?|minus(es| points)|lowlights?|complaints?|criticisms?|problems?|issues|concerns|gripes"
    r"|pain points?|dissatisf\w+|unhappy|(frustrat|disappoint|annoy)\w*)\b|^(the )?(con|minus)$"
)
# "What could we do better?" asks for a fault, whatever else it says.
_CHANGE = re.compile(
    r"\b(improve|improvements?|(be|been) improved|needs? (work|improving)|(is|was) missing)\b"
    r"|\b(could|can|should|would|to|do)\b.*\b(better|changed?|differently|fix(ed)?)\b"
)
_REVERSAL = re.compile(r"\b(not|no|never|least|less|(do|did|does|was|is) ?n ?t)\b")
# These hold a word of praise or complaint, and ask for neither.
_IDIOMS = re.compile(
    r"\b((would|d)( you)? like|like to|(was|is) (it|\w+ \w+) like|how (do|did) you (like|enjoy)|as well"
    r"|how (well|good|satisfied|happy)|best (regards|wishes|describes?|for|time|way)|good (to know|for)"
    r"|problems?\b.*\bsolv\w+)\b"
)


def heading_polarity(heading: str) -> int:
    """1 for "Pros", -1 for "What did you like least?", and 0 for "Comments" or "Pros and cons"."""
    said = _IDIOMS.sub("", " ".join(words(heading)))
    praise, complaint = bool(_PRAISE.search(said)), bool(_COMPLAINT.search(said))
    if _REVERSAL.search(said) and praise != complaint:
        return -1 if praise and not re.search(r"\bor not\b|\bwhy not\b|\band\b", said) else 0
    return praise - (complaint or bool(_CHANGE.search(said)))
