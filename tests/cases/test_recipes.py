import shutil
import tarfile
import zipfile
from collections import Counter
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import cbrtext
from cbrtext import CaseBase, DataError, read
from cbrtext.cases.recipes import Noise, Recipe, Sample, apply_recipe, load_recipe
from cbrtext.cases.sources import read_source, shipped_recipes
from cbrtext.cli.app import cli
from cbrtext.representation import choose_representation

GROUPS = ["alt.atheism", "soc.religion.christian", "talk.religion.misc", "talk.politics.guns", "sci.med"]
TICKETS = "id,body,team,mood\n1,late parcel,post,sad\n2,lost parcel,post,glad\n3,wrong bill,money,sad\n4,hi,misc,sad\n"


@pytest.fixture(autouse=True)
def _no_download(monkeypatch):
    def refuse(**options):
        raise OSError("no network")

    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", refuse)


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty CBRTEXT_DATA, and an empty current folder."""
    for name in ("data", "here"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("CBRTEXT_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "data"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def recipe_file(path, body):
    return write(path, f"schema_version: 1\n{body}\n")


def pack(archive, *folders):
    with tarfile.open(archive, "w:gz") as tar:
        for folder in folders:
            tar.add(folder, folder.name)
            shutil.rmtree(folder)


def corpus(**sizes):
    labels = [name for name, size in sizes.items() for _ in range(size)]
    return CaseBase([f"text {row}" for row in range(len(labels))], labels)


def labels_by_id(cases):
    return dict(zip(cases.ids.tolist(), cases.labels.tolist(), strict=True))


def test_classes_are_kept_or_merged_and_the_rest_reported():
    cases = CaseBase(list("abcde"), ["rec.a", "rec.b", "sci[1]", "misc", None])
    merged = apply_recipe(Recipe(classes={"fun": "rec.*", "work": ("sci[1]",)}), cases)
    assert labels_by_id(merged) == {0: "fun", 1: "fun", 2: "work"}
    assert merged.source.notes == ("Kept 3 of 5 cases. Dropped: the classes 'misc'; 1 without a label.",)
    assert labels_by_id(apply_recipe(Recipe(classes=("rec.*",)), cases)) == {0: "rec.a", 1: "rec.b"}
    assert cases.source.notes == ()


def test_classes_may_be_numbers_or_members_of_sets():
    assert apply_recipe(Recipe(classes=(1, "3")), CaseBase(list("abc"), [1, 2, 3])).classes == {1: 1, 3: 1}
    sets = CaseBase(list("abc"), [["corn", "wheat", "oil"], ["oil"], ["corn"]])
    assert labels_by_id(apply_recipe(Recipe(classes={"grain": ("corn", "wheat")}), sets)) == {
        0: {"grain"},
        2: {"grain"},
    }


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("classes: [post, mony]", "No class matches 'mony'. Did you mean 'money'"),
        ("classes: {a: 'm*', b: misc}", "'misc' is claimed twice"),
        ("classes: {a: []}", "made of no classes"),
        ("classes: []", "names no class"),
        ("clases: [post]", "Did you mean 'classes'"),
        ("sample: {size: 2, share: 0.5}", "exactly one"),
        ("sample: {share: 20}", "at most 1, not 20"),
        ("sample: {size: 0}", "at least 1"),
        ("sample: {per_class: {post: 1}}", "no number under per_class for 'misc', 'money'"),
        ("noise: {share: -1}", "from 0 to 1"),
        ("classes: [post]\nnoise: {share: 0.5}", "two classes"),
        ("drop_headers: ['Xref:']", "without a colon"),
    ],
)
def test_a_faulty_recipe_is_named_with_its_fault(tmp_path, body, message):
    write(tmp_path / "t.csv", TICKETS)
    with pytest.raises(DataError, match=rf"r\.yaml.*{message}"):
        read(recipe_file(tmp_path / "r.yaml", f"source: t.csv\nread: {{label: team}}\n{body}"))


@pytest.mark.parametrize("text", ["source: a", "schema_version: 1", "schema_version: 2\nsource: a"])
def test_a_recipe_file_needs_its_version_and_a_source(tmp_path, text):
    with pytest.raises(DataError, match="schema_version"):
        read(write(tmp_path / "r.yaml", text))


@pytest.mark.parametrize(
    ("sample", "sizes"),
    [
        (Sample(size=7), {"a": 4, "b": 2, "c": 1}),  # 4.2, 2.1 and 0.7: the largest remainder gets the seventh
        (Sample(share=0.2), {"a": 12, "b": 6, "c": 2}),
        (Sample(size=500), {"a": 60, "b": 30, "c": 10}),
        (Sample(per_class=20), {"a": 20, "b": 20, "c": 10}),
        (Sample(per_class={"[ab]": 3, "c": 9}), {"a": 3, "b": 3, "c": 9}),
    ],
)
def test_samples_are_stratified(sample, sizes):
    assert apply_recipe(Recipe(sample=sample), corpus(a=60, b=30, c=10)).classes == sizes


def test_a_sample_says_what_it_lacks_and_follows_its_seed():
    cases = corpus(a=99, b=1)
    first, second = (apply_recipe(Recipe(sample=Sample(size=10, seed=seed)), cases) for seed in (0, 1))
    assert set(first.ids) != set(second.ids)
    assert "Classes with no case in the sample: 'b'." in first.source.notes
    assert len(apply_recipe(Recipe(sample=Sample(size=2)), CaseBase(list("abc")))) == 2


def test_a_sample_leaves_no_class_first_in_the_tie_order():
    drawn = apply_recipe(Recipe(sample=Sample(per_class=100)), corpus(a=2000, b=100))
    assert 35 <= Counter(drawn.labels[drawn.tie_order()[:100]])["a"] <= 65


@given(st.lists(st.tuples(st.sampled_from("uvwxyz"), st.sampled_from("abc")), min_size=2), st.randoms(), st.integers())
def test_row_order_plays_no_part(rows, random, seed):
    cases = CaseBase(*zip(*rows, strict=True))
    shuffled = cases.subset(random.sample(range(len(rows)), len(rows)))
    recipes = [Recipe(sample=Sample(share=0.5, seed=seed))]
    recipes += [Recipe(noise=Noise(share=0.5, seed=seed))] * (len(cases.classes) > 1)
    for recipe in recipes:
        assert labels_by_id(apply_recipe(recipe, cases)) == labels_by_id(apply_recipe(recipe, shuffled))


def test_noise_changes_exactly_its_share_to_every_other_class():
    cases = corpus(a=100, b=100, c=100)
    noisy = apply_recipe(Recipe(noise=Noise(share=0.2)), cases)
    changes = [pair for pair in zip(cases.labels, noisy.labels, strict=True) if pair[0] != pair[1]]
    assert (len(changes), len(set(changes))) == (60, 6)
    assert noisy.source.notes == ("Noise: 60 of 300 labels were changed at random with seed 0.",)


def test_headers_go_wherever_they_are_quoted_and_nothing_else_does():
    post = "Xref: a\nSubject: b\nnewsgroups: c,\n\td\nLines: 3\n\n|> Xref: e\n  indented\nSee Xref: f"
    cases = apply_recipe(Recipe(drop_headers=("Xref", "Newsgroups")), CaseBase([post, "", "\nplain\n"]))
    assert list(cases.data) == ["Subject: b\nLines: 3\n\n  indented\nSee Xref: f", "", "\nplain\n"]


def test_an_inline_recipe_cuts_a_source_that_is_read_once(tmp_path):
    write(tmp_path / "t.csv", TICKETS)
    recipe = msgspec.convert({"source": "t.csv", "read": {"label": "team"}, "classes": ["post"]}, Recipe)
    whole = read_source(recipe, tmp_path)
    assert (len(whole), len(apply_recipe(recipe, whole))) == (4, 2)


def test_recipes_build_on_one_another_and_given_options_outrank_theirs(tmp_path):
    write(tmp_path / "files/t.csv", TICKETS)
    base = recipe_file(tmp_path / "files/base.yaml", "source: t.csv\nread: {label: team, ignore: mood}\ncredit: Us.")
    cases = read(recipe_file(tmp_path / "top.yml", "source: files/base.yaml\nclasses: [post]"))
    assert (cases.source.name, cases.classes) == ("top", {"post": 2})
    assert "Credit: Us." in cases.source.notes
    assert read(base, label="mood").classes == {"glad": 1, "sad": 3}


def test_a_cycle_is_refused(store):
    recipe_file(store / "a.yaml", "source: b")
    recipe_file(store / "b.yaml", "source: a.yaml")
    with pytest.raises(DataError, match=r"cycle: a.yaml -> b.yaml -> a.yaml"):
        read("a")


def test_the_representation_is_a_default_that_the_user_outranks():
    cases = apply_recipe(Recipe(representation="tfidf(min_df=2)"), CaseBase(["red fox", "red hen", "old hen"]))
    assert cbrtext.build_graph(cases, k=1).features.shape == (3, 2)
    assert choose_representation(cases, None, {"min_df": 3}).name == "tfidf(min_df=3)"
    assert cbrtext.build_graph(cases, k=1, representation="tfidf").features.shape == (3, 4)
    assert choose_representation(cases.with_data(np.eye(3)), None, {}).name == "as given"


def test_a_bare_name_is_found_once_in_the_data_folder(store):
    write(store / "text/my.tickets.csv", TICKETS)
    assert len(read("my.tickets")) == 4
    with pytest.raises(DataError, match=r"Did you mean 'my\.tickets'"):
        read("my.ticket")
    with pytest.raises(DataError, match="no such file"):
        read("./my.tickets")
    write(store / "my.tickets.tsv", TICKETS)
    with pytest.raises(DataError, match=r"more than once.*my\.tickets\.tsv.*my\.tickets\.csv"):
        read("my.tickets")


def test_a_class_folder_is_not_taken_for_its_corpus(store):
    for label in ("spam", "ham"):
        write(store / "spam" / label / "1.txt", label)
    assert read("spam").classes == {"ham": 1, "spam": 1}


def test_a_file_wins_over_a_name_and_the_current_folder_holds_no_named_recipes(store):
    here = store.parent / "here"
    write(here / "relpol", TICKETS)
    assert len(read("relpol")) == 4
    recipe_file(here / "mine.yaml", "source: relpol")
    with pytest.raises(DataError, match="no such file"):
        read("mine")


@pytest.mark.parametrize("layout", ["loose", "folder", "archive"])
def test_the_publishers_newsgroups_are_read_without_their_giveaways(store, layout):
    root = store / "20news-bydate" if layout == "folder" else store
    for split in ("train", "test"):
        for group in GROUPS:
            post = f"Xref: cmu {group}:1\nNewsgroups: {group}\nSubject: café\nFollowup-To: {group}\n\nHello"
            write(root / f"20news-bydate-{split}" / group / "101", post.encode("latin-1"))
    if layout == "archive":
        pack(store / "20news-bydate.tar.gz", *store.iterdir())
    cases = read("relpol")
    assert (cases.source.name, cases.classes) == ("relpol", {"politics": 2, "religion": 6})
    assert set(cases.data) == {"Subject: café\n\nHello"}
    assert "test/alt.atheism/101" in cases.ids


def test_the_newsgroups_come_through_scikit_learn_as_a_last_resort(store, monkeypatch):
    with pytest.raises(DataError, match=r"could not download it \(no network\).*20news-bydate.tar.gz.*CBRTEXT_DATA"):
        read("relpol")
    posts = SimpleNamespace(filenames=[f"/x/20news-bydate-train/{group}/1" for group in GROUPS], data=list("abcde"))
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **options: posts)
    cases = read("relpol")
    assert cases.classes == {"politics": 1, "religion": 3}
    assert "downloads" in cases.source.notes[0]


@pytest.mark.parametrize("packed", [False, True])
def test_the_publishers_lingspam(store, packed):
    for version in ("bare", "lemm"):
        for name in ("part1/3-1msg1.txt", "part10/spmsga1.txt"):
            write(store / "text/lingspam_public" / version / name, f"Subject: {version}")
    write(store / "text/lingspam_public/readme.txt", "About")
    if packed:
        pack(store / "lingspam_public.tar.gz", store / "text/lingspam_public")
    cases = read("lingspam")
    assert labels_by_id(cases) == {"part1/3-1msg1": "legitimate", "part10/spmsga1": "spam"}
    assert set(cases.data) == {"Subject: bare"}


@pytest.mark.parametrize(
    "name", ["SMSSpamCollection", "smsspamcollection/SMSSpamCollection", "sms+spam+collection.zip"]
)
def test_the_publishers_sms(store, name):
    lines = 'ham\t"Hi, you\r\nspam\tWin £5"\r\nham\t"ok"\r\n'
    if name.endswith(".zip"):
        with zipfile.ZipFile(store / name, "w") as archive:
            archive.writestr("SMSSpamCollection", lines)
            archive.writestr("readme", "About")
    else:
        write(store / name, lines)
    cases = read("sms_spam")
    assert (list(cases.data), list(cases.labels)) == (['"Hi, you', 'Win £5"', '"ok"'], ["ham", "spam", "ham"])


@pytest.mark.parametrize(
    ("name", "download"), [("lingspam", "lingspam_public.tar.gz"), ("sms_spam", "sms+spam+collection.zip")]
)
def test_a_missing_or_damaged_corpus_says_what_to_do(store, name, download):
    with pytest.raises(DataError, match=r"published as .* at http.*put it in the folder CBRTEXT_DATA"):
        read(name)
    write(store / download, "<html>Not found</html>")
    with pytest.raises(DataError, match="Fetch it again"):
        read(name)


def test_commands_take_recipes(store):
    write(store / "tickets.csv", TICKETS)
    path = recipe_file(store.parent / "two.yaml", "source: tickets\nread: {label: team}\nclasses: [post, money]")
    result = CliRunner().invoke(cli, ["profile", str(path), "-k", "1"])
    assert result.exit_code == 0
    assert "Kept 3 of 4 cases" in result.output


def test_the_shipped_recipes_have_the_published_sizes(data):
    news = read("20newsgroups")
    assert (len(news), len(news.classes)) == (18_846, 20)
    assert not any("\nNewsgroups:" in text for text in news.data)
    # Sums of the sizes of the "bydate" groups.
    sizes = {
        "relpol": 799 + 997 + 628 + 910 + 940 + 775,
        "hardware": 982 + 963,
        "recreation": 990 + 996 + 994 + 999,
        "science": 991 + 984 + 990 + 987,
    }
    assert {name: len(apply_recipe(load_recipe(shipped_recipes()[name]), news)) for name in sizes} == sizes
    assert read("lingspam").classes == {"legitimate": 2412, "spam": 481}
    assert read("sms_spam").classes == {"ham": 4827, "spam": 747}
    assert len(read("iris")) == 150
