"""What a turn's author says, without the furniture of mail and transcripts."""

import re

from toplabel_torch.english.tagger import is_known

_NAME = r"[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}"
_CLOSING = r"(?:(?:best|kind|warm) )?(?:regards|wishes)|cheers|best|(?:yours )?sincerely|(?:many )?thanks|thank you|tx"

# From such a line on, a mail holds only its signature or an earlier mail.
_END = re.compile(
    rf"""^[ ]*(?:--|_{{5,}}|(?i:-+[ ]?(?:original|forwarded)[ ]message[ ]?-+|sent[ ]from[ ]my[ ].{{,30}}))[ ]*$
      | ^[ ]*(?i:{_CLOSING.replace(" ", "[ ]")})(?:,|[.!]?(?=\s*\Z|\n[A-Z]\w*(?:[ ][A-Z]\w*)*$))
        (?:[ ]{_NAME.replace(" ", "[ ]")})?[ ]*$""",
    re.MULTILINE | re.VERBOSE,
)
_UNSPOKEN_LINE = re.compile(
    r"""^(?:[A-Z]{1,3})?(?:>|&gt;) | ^\|
      | (?i:^(?:from|to|cc|bcc|sent|date|subject|reply-to|message-id|location|e-?mail):)
      | \b(?:wrote|writes):$ | (?:<|&lt;|mailto:)\S+@
      | (?i:\b(?:tel|phone|fax|voice|mobile)[.:]*\ ?[+(]\ ?\d)
      | ^(?:[A-Z][\w.]*,?\ )+\+?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}$
      | ^\d+\ (?:[A-Z]\w*\ )+(?:Rd|Road|St|Street|Ave|Avenue)\b""",
    re.VERBOSE,
)
_SPEAKER = re.compile(rf"^(?:\[?\d\d?:\d\d(?::\d\d)?\]? )?(?:#\w+# ?:|<\w+>|{_NAME}(?: \d+| \([^()]*\))? ?:(?= |$)) *")
_GREETING = re.compile(
    rf"^(?i:hi|hello|hey|dear|aloha|greetings|good (?:morning|afternoon|evening))"
    rf"(?: (?i:all|everyone|everybody|folks|guys|team|there)|,? {_NAME})? ?(?:[,.!:]+|$) *"
)
_MARK = re.compile(
    r"\{\w+\}|#\w+#|(?i:[\[(<](?:inaudible|laughs?|laughter|crosstalk|pause|noise|silence|applause)[\])>])"
    r"|\b(?:https?://|www\.)\S+|(?<!\S)[\w.+-]+@\w\S*"
)
# "You know" and "I mean" are fillers only beside a pause: "do you know the way" stays.
_FILLER = re.compile(
    r"(?:, ?)?(?<![\w-])(?:(?i:uh-huh|ah-?ha|mm-hmm|u[hm]+|erm|h+m+|ah|eh|huh|oh)|[Ee]r|(?<!\d )[Mm]m+"
    r"|(?<![Dd]o )(?<![Ii]f )(?i:you know|i mean)(?= ?[,.]| ?$))(?![\w-])(?: ?,)?"
)
_SPLIT_CLITIC = re.compile(r"(?<=\w) ' ?(s|t|d|m|ll|re|ve)\b", re.IGNORECASE)
_SPELLED = re.compile(r"\b(?:[A-Z]_)+")  # Transcribers write TV as "T_V_".


def spoken_text(turn: str) -> str:
    """One line, or "" if nothing is said. Quoted mail, headers, greetings, signatures, tags and fillers go."""
    lines = (line.strip() for line in _END.split(turn.replace("\r\n", "\n"), maxsplit=1)[0].splitlines())
    said = (_GREETING.sub("", _SPEAKER.sub("", line)) for line in lines if not _UNSPOKEN_LINE.search(line))
    text = " ".join(line for line in (_MARK.sub(" ", line) for line in said) if not _is_name(line))
    text = _SPLIT_CLITIC.sub(lambda clitic: "'" + clitic[1].lower(), _FILLER.sub(" ", text))
    text = " ".join(_SPELLED.sub(lambda letters: letters[0].replace("_", ""), text).split())
    return text.lstrip(",. ") if any(map(str.isalnum, text)) else ""


def _is_name(line: str) -> bool:
    """A signature's line, such as "Ann Lee" or "IBM Research Division", but not the title "Great Hotel"."""
    words = re.findall(r"[^\W\d_]+", line)
    if not words or line.rstrip()[-1] in ".!?" or not all(word[0].isupper() for word in words):
        return False
    return not all(is_known(word.lower()) for word in words)
