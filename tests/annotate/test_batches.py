import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.annotate.batches import close_ranks, shelve
from aes_offline.annotate.corrector import Corrector


@given(st.lists(st.integers(1, 40), min_size=1, max_size=20))
def test_each_sequence_is_whole_on_one_shelf(lengths):
    shelves, shelved = shelve(lengths).values()
    assert (shelves >= 0).sum() == sum(lengths)
    assert (shelves >= 0).any(axis=1).all()
    for index, places in enumerate(np.split(shelved, np.cumsum(lengths)[:-1])):
        assert (shelves.flat[places] == index).all()
        assert (np.diff(places) == 1).all()
        assert len(set(places // shelves.shape[1])) == 1


@given(st.lists(st.sets(st.integers(0, 9)), max_size=4))
def test_rows_keep_their_data_as_others_leave(leaving):
    rows, data = list(range(10)), np.arange(10.0)
    for gone in leaving:
        before, rows = rows, close_ranks(rows, lambda row, gone=gone: row not in gone, [data])
        assert sorted(rows) == sorted(set(before) - gone)
        assert data[: len(rows)].tolist() == rows


def test_no_sentence_is_offered_the_rare_words_of_another(runtime):
    corrector, feeds = Corrector(runtime), []
    decoder = corrector._decoder
    corrector._decoder = lambda feed: feeds.append(feed) or decoder(feed)
    corrector.many([["Frau Zeitung und Herr Bahnhof."], ["He go to school evry day and like it alot."]])
    one, other = np.unique(np.concatenate([feed["barred"] for feed in feeds]), axis=0)
    assert (one != other).all()
    assert corrector.many([]) == []
