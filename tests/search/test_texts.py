from random import Random

import numpy as np

from tracetriage.domain.issue import Comment, Issue, Thread
from tracetriage.search.texts import PLACES, Texts


def test_it_finds_just_what_reading_every_text_would():
    random, texts, parts = Random(0), Texts(), {}

    def text(most):
        return "".join(random.choices("abAB.é É漢", k=random.randint(1, most)))

    for number in random.choices(range(1, 10**9, 10**7), k=200):  # most are put again, as after an edit
        title, body, reply = text(10), text(2000), text(30)
        texts.put(Thread(Issue(title, body, number), (Comment(1, reply),)))
        parts[number] = dict(zip(PLACES, map(str.lower, (title, body, reply)), strict=True))
    sizes = set()
    for _ in range(300):
        wanted, places = [text(6), text(3)][: random.randint(1, 2)], random.sample(PLACES, random.randint(0, 2))
        among = random.sample(sorted(parts), 50)
        expected = [
            number
            for number in among
            if all(any(each.lower() in parts[number][place] for place in places or PLACES) for each in wanted)
        ]
        assert texts.having("issue", np.array(among), wanted, places) == expected
        sizes.add(len(expected))
    assert len(sizes) > 20


def test_a_zero_in_a_title_does_not_end_it():
    texts = Texts()
    texts.put(Thread(Issue("Null\0byte", "Hangs", 1)))
    found = [texts.having("issue", np.array([1]), ["byte"], [place]) for place in PLACES]
    assert found == [[1], [], []]
