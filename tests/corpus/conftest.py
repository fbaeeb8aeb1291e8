from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADER = (
    "@UTF8\n@Begin\n@Languages:\t{language}\n"
    "@Participants:\tCHI {child} Target_Child, MOT Mother, FAT Father, SIS Sister\n"
    "@ID:\t{language}|test|CHI|{age}||||Target_Child|||\n"
)


@pytest.fixture
def shared():
    """Other people's data, which is kept beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs TalkBank's and UD's files in ../shared/data")
    return folder


@pytest.fixture
def example():
    return ROOT / "corpora" / "example.cha"


@pytest.fixture
def chat(tmp_path):
    """Writes a transcript whose first given line is line 6."""

    def write(*lines, name="talk.cha", age="1;04.00", child="Kim", language="eng"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        header = HEADER.format(age=age, child=child, language=language)
        path.write_text(header + "\n".join(lines) + "\n@End\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def talk():
    """One dir_ref_syn_amb, then one indir_unamb, then one dir_syn_amb from the father."""
    return (
        "*MOT:\ta red ball .\n%mor:\tdet:art|a adj|red n|ball .",
        "*MOT:\tanother one .\n%mor:\tqn|another pro:indef|one .",
        "@New Episode",
        "*MOT:\ta big cup .\n%mor:\tdet:art|a adj|big n|cup .",
        "*MOT:\thold it .\n%mor:\tv|hold pro:per|it .",
        "@New Episode",
        "*FAT:\ta hat .\n%mor:\tdet:art|a n|hat .",
        "*FAT:\tthis one .\n%mor:\tdet:dem|this pro:indef|one .",
    )
