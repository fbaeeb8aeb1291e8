import pytest


@pytest.fixture
def rule_files(tmp_path):
    """A --code file whose rule reads a module beside it. Gives a function to write both."""

    def write(target="1.0"):
        (tmp_path / "my_steps.py").write_text(
            f"TARGET = {target}\n\ndef towards(p, rate):\n    return p + rate * (TARGET - p)\n"
        )
        (tmp_path / "mine.py").write_text(
            "import childsim\nimport my_steps\n\n"
            "@childsim.intake_filter\n"
            "def described(event):\n    return event.modifier is not None\n\n"
            "@childsim.rule\n"
            "def eager(kind, p_nbar=0.5, *, rate=0.001):\n"
            "    return my_steps.towards(p_nbar, rate)\n"
        )
        return ["--code", "mine.py", "--learner", "described+eager", "--infants", 40]

    return write
