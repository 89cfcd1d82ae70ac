import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.reading import read_lexicon

FORMS = {
    "clues.tff": (
        "type=weaksubj len=1 word1=good pos1=adj stemmed1=n m priorpolarity=positive\n"
        "type=weaksubj len=1 len=1 word1=null pos1=adj polarity=negative priorpolarity=weakneg\n"
        "type=weaksubj len=1 word1=plain pos1=adj stemmed1=n priorpolarity=neutral\n"
        "type=weaksubj len=1 word1=brag pos1=verb stemmed1=y priorpolarity=both\n"
    ),
    "words.tsv": "word\tpolarity\nGood\tPositive\nnull\tnegative\nplain\tneutral\n",
    "no_header.csv": "good,positive\nnull,negative\nplain,neutral\n",
    "numbers.csv": "good;1,5\nnull;-2\nplain;0\n",
    "row_numbers.csv": ",term,weight\n0,good,2\n1,null,-1\n2,plain,0\n",
    "conflict.csv": "polarity,word\n1,good\n1,cheap\n-1,null\n-1,cheap\n0,plain\n",
    "spaces.txt": "good 1\nnull -1\nplain 0\n",
    "mapping.json": '{"good": 1, "null": -1, "plain": 0}',
}


@pytest.mark.parametrize("name", FORMS)
def test_every_way_of_saving_gives_the_same_lexicon(tmp_path, name):
    (tmp_path / name).write_text(FORMS[name])
    assert read_lexicon(tmp_path / name) == {"good": 1.0, "null": -1.0, "plain": 0.0}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("word,polarity\n", "no positive or negative words"),
        ("good\nbad\n", "column of words and one of polarities"),
        ("word,polarity\ngood,1\nbad,-1\nodd,maybe\n", "'odd' is 'maybe'"),
    ],
)
def test_unusable_lexicon_names_the_file_and_the_cause(tmp_path, content, cause):
    (tmp_path / "mine.csv").write_text(content)
    with pytest.raises(InputError, match=rf"mine\.csv: .*{cause}"):
        read_lexicon(tmp_path / "mine.csv")
