from syntagma.corpus import Annotation, Sentence
from syntagma.report.sentences import drawn, worth_drawing

BARE = Annotation(heads=[0, 1], deprels=["root", "dep"])


def test_the_whole_text_decides_whether_a_sentence_shows_its_relations():
    def shown(*text):
        return drawn(Sentence(["go", "on"]), worth_drawing(text)[0]).get("relations")

    assert shown(BARE, Annotation(heads=[0, 1], deprels=["root", "obj"])) == ["root", "dep"]
    assert shown(BARE, Annotation(heads=[0, 1], deprels=["root", "punct"])) is None
