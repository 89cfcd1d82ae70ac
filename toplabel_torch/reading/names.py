"""What the usual exports call their columns, best name first."""

import re
import unicodedata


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
RATING_NAMES = _names(
    """reviewrating reviewstars reviewscore reviewsrating starrating rating stars overall overallrating
    userrating customerrating reviewerscore ratingvalue imratinglabel score ratings star rate nps csat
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
)
_ASIDE = re.compile(r"(title|headline|summary|subject|name|address|url|link|categories|category)$")


def is_reply(name: object) -> bool:
    return _REPLY.search(plain(name)) is not None


def is_aside(name: object) -> bool:
    """A column that may hold many words and is still not the review."""
    return is_reply(name) or plain(name) in GROUP_NAMES or _ASIDE.search(plain(name)) is not None
