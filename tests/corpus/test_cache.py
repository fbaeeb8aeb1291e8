"""The cache of coded files saves time, and never changes a count."""

import os
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli.corpus import app
from childsim.corpus.coding import cache, workers
from childsim.learning.inspection import functions


@pytest.fixture
def coded_files(monkeypatch, tmp_path):
    """The names of the files that were not found in the cache."""
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / ".cache"))
    names, code_file = [], workers.code_file

    def spy(name, *rest):
        names.append(os.path.basename(name))  # noqa: PTH119
        return code_file(name, *rest)

    monkeypatch.setattr(workers, "code_file", spy)
    return names


def count(path, **options):
    return childsim.count_corpus(path, **options).as_json(["child"])


def test_only_a_changed_file_is_coded_again(chat, talk, tmp_path, coded_files):
    chat(*talk, name="a.cha")
    before = (path := chat(*talk, name="b.cha")).stat()
    assert count(tmp_path) == count(tmp_path)
    assert coded_files == ["a.cha", "b.cha"]
    path.write_text(path.read_text().replace("adj|red", "det|red").replace("red", "the"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert count(tmp_path)["counts"]["dir_ref_syn_amb"] == 1
    assert coded_files[2:] == ["b.cha"]


@pytest.mark.parametrize("option", [{"window": 0}, {"speakers": "FAT"}, {"scheme": "lwf"}])
def test_an_option_is_never_served_stale(chat, talk, coded_files, option):
    assert count(chat(*talk))["counts"] != count(chat(*talk), **option)["counts"]


def test_a_pattern_is_never_served_stale(chat, talk, coded_files):
    found = [count(chat(*talk), patterns={"a": f"word < {tag}"}) for tag in ("NOUN", "NOUN", "ADJ")]
    assert ([each["counts"]["a"] for each in found], len(coded_files)) == ([3, 3, 2], 2)


CODER = """import childsim, pathlib
WORDS = {words}
def wanted(word):
    return word.text in {test}
@childsim.coder(types=["found"])
def mine(utterance):
    return [(word, "found") for word in utterance.words if wanted(word)]
"""


def test_an_edited_coder_or_word_list_is_never_served_stale(chat, talk, tmp_path, coded_files):
    path, code, words = chat(*talk), tmp_path / "mine.py", tmp_path / "words.txt"

    def found(**parts):
        code.write_text(CODER.format(**{"words": "{'a'}", "test": "WORDS"} | parts))
        return count(path, code=code, coder="mine")["counts"]["found"]

    assert (found(), found(), len(coded_files)) == (3, 3, 1)
    assert (found(words="{'one'}"), found(test="['hat']")) == (2, 1)
    read = f"pathlib.Path({str(words)!r}).read_text().split()"
    for text, expected in ("a", 3), ("one", 2):
        words.write_text(text)
        assert found(words=read) == found(test=read) == expected


def test_a_library_is_not_followed_to_its_end(chat, talk, coded_files):
    import nltk

    stems = childsim.coder(lambda u: [(w, nltk.PorterStemmer().stem(w.text)) for w in u.words])
    assert count(chat(*talk), coder=stems)["counts"]["anoth"] == 1
    assert functions(stems.function) == [stems.function]


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("0", "__import__('os').path.basename(__import__('os').getcwd())"),
        ("pathlib.Path()", "WORDS.resolve().name"),
        ("pathlib.Path.cwd", "WORDS().name"),
        ("0\nimport os", "os.path.basename(os.getcwd())"),
        ("0\nfrom os import getcwd", "getcwd().rpartition('/')[2]"),
        ("0\ndef here():\n    import os\n    return os.getcwd()", "here().rpartition('/')[2]"),
        ("lambda: 0\nWORDS.own = pathlib.Path.cwd().name", "WORDS.own"),
        ("0\nclass L(list):\n    own = pathlib.Path.cwd().name\nWORDS = L()", "WORDS.own"),
    ],
)  # fmt: skip
def test_nothing_outside_a_coders_code_is_served_stale(
    chat, talk, tmp_path, coded_files, monkeypatch, words, test
):
    (code := tmp_path / "mine.py").write_text(CODER.format(words=words, test=f"[{test}]"))
    for word, expected in ("a", 3), ("one", 2):
        (tmp_path / word).mkdir()
        monkeypatch.chdir(tmp_path / word)
        assert count(chat(*talk), code=code, coder="mine")["counts"]["found"] == expected


@pytest.mark.parametrize("name", ["anaphoric-one", "wh-dependencies"])
def test_the_built_in_coders_are_cached(chat, talk, coded_files, name):
    assert count(chat(*talk), coder=name, tagger="off") == count(
        chat(*talk), coder=name, tagger="off"
    )
    assert len(coded_files) == 1


def test_a_coder_that_remembers_gives_one_answer_however_it_is_run(chat, talk, coded_files):
    def firsts(folder, **options):
        seen = set()

        @childsim.coder(types=["first"])
        def first_nouns(utterance):
            for word in utterance.words:
                if word.tag == "NOUN" and word.text not in seen:
                    seen.add(word.text)
                    yield word, "first"

        return count(folder, coder=first_nouns, **options)["counts"]["first"], len(seen)

    chat("*MOT:\tgo .\n%mor:\tv|go .", name="talk/a.cha")
    folder = chat(*talk, name="talk/b.cha").parent
    chat(*talk, name="talk/c.cha")
    assert firsts(folder) == firsts(folder / "c.cha") == firsts(folder, workers=2) == (3, 3)


def test_conllu_files_that_share_sentences_are_cached_together(tmp_path, coded_files):
    text = "# corpus_name = C\n# sent_id = 1\n# speaker_role = Mother\n"
    text += "1\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n"
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_text(text)
    assert [count(each)["utterances"] for each in (tmp_path, tmp_path / "b.conllu")] == [1, 1]
    (tmp_path / "a.conllu").write_text(text.replace("sent_id = 1", "sent_id = 2"))
    assert count(tmp_path)["utterances"] == 2


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-9] + b"x" * 9])
def test_damage_costs_only_time(chat, talk, coded_files, damage):
    first = count(chat(*talk))
    (entry,) = cache.folder().iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert count(chat(*talk)) == count(chat(*talk)) == first
    assert len(coded_files) == 2
    shutil.rmtree(cache.folder())
    cache.folder().write_text("in the way")
    assert count(chat(*talk)) == first


def test_a_kill_at_any_byte_of_an_entry_leaves_nothing_that_is_used(tmp_path, coded_files):
    kept = cache.Cache("job")
    kept.put({"key": "found"})
    (entry,) = cache.folder().iterdir()
    whole = entry.read_bytes()
    for length in range(len(whole) + 1):
        entry.write_bytes(whole[:length])
        assert kept.get("key") == ("found" if length == len(whole) else None)


def test_a_full_disk_costs_only_time_and_is_given_its_room_back(chat, talk, coded_files):
    path, before = chat(*talk), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        first = count(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(cache.folder().iterdir())
    assert count(path) == first


@pytest.mark.parametrize("action", ["mkdir", "touch", "write_bytes", "read_bytes", "unlink"])
def test_a_folder_that_refuses_costs_only_time(chat, talk, coded_files, monkeypatch, action):
    """Permissions would not stop root."""
    allowed, path = getattr(Path, action), chat(*talk)

    def refuse(own, *arguments, **options):
        if ".cache" in own.parts[-3:]:
            raise PermissionError
        return allowed(own, *arguments, **options)

    monkeypatch.setattr(cache, "MAX_MB", 0 if action == "unlink" else 1)
    monkeypatch.setattr(Path, action, refuse)
    assert count(path)["counts"]["indir_unamb"] == count(path)["counts"]["indir_unamb"] == 1


def test_several_at_once_get_a_whole_entry_or_none(coded_files):
    """They write the same key in different bytes, and one keeps clearing the cache."""

    def work(number):
        own, found = cache.Cache("job"), set()
        for _ in range(100):
            own.put({"key": str(number) * 50_000 * number})
            found.add(own.get("key"))
            if number == 3:
                cache.shrink(0)
        return found

    with ThreadPoolExecutor(3) as pool:
        found = set().union(*pool.map(work, [1, 2, 3])) - {None}
    assert found and found <= {str(number) * 50_000 * number for number in (1, 2, 3)}


def test_it_is_private_bounded_and_can_be_cleared(chat, talk, coded_files, monkeypatch):
    count(chat(*talk, name="a.cha"))
    (entry,) = (home := cache.folder()).iterdir()
    assert (home.stat().st_mode | entry.stat().st_mode) & 0o077 == 0
    os.utime(entry, (0, 0))
    monkeypatch.setattr(cache, "MAX_MB", 1.5 * entry.stat().st_size / 10**6)
    count(chat(*talk, name="b.cha"))
    assert len(list(home.iterdir())) == 1 and not entry.exists()
    home.chmod(0o777)
    count(chat(*talk, name="b.cha"))
    assert coded_files == ["a.cha", "b.cha", "b.cha"]
    assert "0.0 MB" in CliRunner().invoke(app, ["cache", "--clear"]).stdout
    assert not list(home.iterdir())
