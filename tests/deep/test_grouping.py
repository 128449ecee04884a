from hypothesis import given, settings
from hypothesis import strategies as st

from graft.deep.grouping import MOST_GROUPS, extend, partition, weights


def clique(paths):
    return {a: {b: 3 for b in paths if b != a} for a in paths}


def test_edges_decide_within_one_folder():
    odd, even = ([f"app/m{n}.py" for n in range(start, 8, 2)] for start in (1, 0))
    assert partition(weights(sorted(odd + even), clique(odd) | clique(even))) == [even, odd]


def test_a_large_repository_gets_a_few_dozen_groups_of_similar_size():
    paths = [f"p{a}/q{b}/m{c}.py" for a in range(10) for b in range(20) for c in range(12)]
    groups = partition(weights(paths, {path: {paths[0]: 9} for path in paths}))
    assert 24 <= len(groups) <= MOST_GROUPS
    assert max(map(len, groups)) <= 3 * len(paths) / len(groups)


def test_a_series_of_like_folders_is_one_group():
    locales = [f"locale/l{n:02}/formats.py" for n in range(40)]
    rest = [f"p{a}/m{b}.py" for a in range(12) for b in range(5)]
    assert locales in partition(weights(locales + rest, {}))


def test_new_files_join_a_group_or_make_their_own():
    a, b, c = ([f"{folder}/m{n}.py" for n in range(4)] for folder in "abc")
    ties = clique(a) | clique([*b, "a/stray.py"]) | clique(c)
    pull = weights(sorted(ties), ties)
    assert extend([a, b], {*c, "a/stray.py"}, pull) == [a, ["a/stray.py", *b], c]


PATHS = st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(lambda p: "/".join(p) + ".py")


@settings(max_examples=60)
@given(st.dictionaries(PATHS, st.dictionaries(PATHS, st.integers(1, 50), max_size=3), min_size=2))
def test_every_file_has_one_group_and_none_is_alone(ties):
    paths = sorted(ties)
    groups = partition(weights(paths, ties))
    assert sorted(path for group in groups for path in group) == paths
    assert min(map(len, groups)) >= 2
    assert partition(weights(paths[::-1], ties)) == groups
