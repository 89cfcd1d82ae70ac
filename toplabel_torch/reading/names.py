"""What the usual exports call their columns, best name first."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence


def plain(name: object) -> str:
    """'Review Created (UTC)' and 'review_created_utc' are the same name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def words(name: object) -> list[str]:
    """'reviewText', 'REVIEW_TEXT' and 'Review text:' are all ['review', 'text']."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", str(name)))
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


TEXT_NAMES = _names(
    """reviewtext reviewbody reviewcontent reviewstext reviewdescription reviewcomment fullreview
    customerreview userreview verifiedreviews translatedreview review text body content contentlabel
    reviews comment comments commenttext feedback customerfeedback verbatim fulltext tweet sentence"""
)
PROS_AND_CONS = _names("pros cons positivereview negativereview disliked dislikes")
RATING_NAMES = _names(
    """reviewrating reviewstars reviewscore reviewsrating starrating rating stars overall overallrating
    userrating customerrating reviewerscore ratingvalue imratinglabel score ratings scores star rate nps csat
    satisfaction votedup recommended recommendedind sentiment airlinesentiment polarity label liked"""
)
DATE_NAMES = _names(
    """unixreviewtime reviewdate reviewsdate reviewcreatedutc reviewcreated reviewsubmitdateandtime
    reviewcreationdate reviewtime date timestamp time at createdat created createddate createtime datetime
    timestampcreated tweetcreated datepublished publisheddate datespublisheddate publishedat publishedatdate
    dateposted postedat submittedat submissiontime recordeddate enddate startdate dateofexperience
    updated updatedat updatedlabel lastmodified"""
)
GROUP_NAMES = _names(
    """product parentasin asin asins productid productname producttitle businessid businessname
    locationname location appname appid app packagename hotelname hotel restaurantname restaurant
    listingid clothingid itemid item sku entity movie drugname airline company brand group"""
)

_REPLY = re.compile(
    r"repl(y|ies|ied)|(developer|dev|owner|company|business|seller|merchant|manage(r|ment)|hotel|admin)"
    r"s?(response|comment|answer)|response(from|text|body|content)"
    r"|^(agent|staff|support|internal|moderator|moderation|editor|host|vendor|store|brand|our)(s?response|comment|note)"
)
_ASIDE = re.compile(r"(title|headline|summary|subject|name|address|url|link|categories|category)$")
_LABEL = re.compile(r"\b(ids?|type|code|status|tags?|count|date|time|author|source|location|question|prompt|header)$")
_DESCRIPTION = re.compile(
    r"(?<!review )\b(description|desc|features|specs|specifications?|synopsis|overview|blurb|bio|about)$"
    r"|^(product|item|listing|hotel|app|business) (details|text|info|highlights|content)$|^(details|highlights)$"
)
_DERIVED = re.compile(
    r"translat|clean|processed|normali[sz]ed|lemma|\bstem|token|stop ?words|\b(lower(case)?|snippet|excerpt|preview)\b"
    r"|\b(original|orig|raw|html|english|french|german|spanish|en|eng|fr|de|es|pt|nl|ja|zh|ru)$"
    r"|^(original|raw|english) |^(text|review|body|content|comment) it$"
)
_QUESTION = re.compile(r"^(q |question )?(what|why|how|which|please|tell|describe|explain|any|anything|is there)\b")
_ANSWER = re.compile(
    r"\b(comments?|feedback|suggestions?|advice|remarks|reasons?|thoughts|opinions?|experience|verbatim|why|open"
    r"|text|review|body)\b|^(q|question|answer)( [a-z])?$"
)
# In a nested name, these say nothing of what the field is.
_WRAPPING = re.compile(
    r"^((data|node|attributes|fields|properties|reviews?)[./])+"
    r"|([./](full|fulltext|text|body|content|plain|original|raw|en|value|overall|total|utc|iso))+$",
    re.IGNORECASE,
)


def matching(columns: Iterable[str], usual: Sequence[str]) -> Iterator[str]:
    """The columns with a usual name, best first. 'text.full' counts as 'text', and 'data.rating' as 'rating'."""
    spellings = {column: (plain(column), plain(_WRAPPING.sub("", column))) for column in columns}
    return (column for known in usual for way in (0, 1) for column in spellings if spellings[column][way] == known)


def is_reply(name: object) -> bool:
    return _REPLY.search(plain(name)) is not None


def is_question(name: str) -> bool:
    return "?" in name or _QUESTION.search(_spaced(name)) is not None


def is_aside(name: str) -> bool:
    """A column that may hold many words and is still not the review."""
    if is_question(name):
        return plain(name).endswith(("name", "address"))
    return (
        is_reply(name) or plain(name) in GROUP_NAMES or bool(_ASIDE.search(plain(name)) or _LABEL.search(_spaced(name)))
    )


def is_description(name: str) -> bool:
    return not is_question(name) and _DESCRIPTION.search(_spaced(name)) is not None


def is_derived(name: str) -> bool:
    """A translation or a cleaned copy. A guest's comments on cleanliness are neither."""
    return not is_question(name) and _DERIVED.search(re.sub("clean(liness|ing)", "", _spaced(name))) is not None


def asks_for_words(name: str) -> bool:
    """An open question, or a name such as 'Other comments'. Of a nested name, the last part decides."""
    field = _WRAPPING.sub("", name).rpartition(".")[2] or name
    return is_question(name) or plain(field) in TEXT_NAMES or _ANSWER.search(_spaced(field)) is not None


def listed(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - 40} more" if len(columns) > 40 else ""
    return ", ".join(repr(column[:60]) for column in columns[:40]) + more


def _spaced(name: str) -> str:
    return " ".join(words(name))
