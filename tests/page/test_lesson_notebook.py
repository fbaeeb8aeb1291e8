"""The lesson that `childsim examples` gives: it runs, and its answers are true."""

import nbclient
import nbformat

ANSWERS = """
assert round(unambiguous, 4) == 0.0025 and heard.heard.sum() == 4017
assert round(weight_of_nbar(0.5), 3) == 0.426
assert all(weight_of_nbar(p / 100) < p / 100 for p in range(1, 100))
eo, filtered = both.means.p_adult
assert round(eo, 1) == 0.1 and abs(filtered - 0.95) < 0.01
taken = both.intake.groupby("learner").taken_in.sum()
assert round(taken["dir-eo"] / taken["dir-filtered"]) == 12
assert abs(indirect.means.p_beh.item() - 0.587) < 0.01 and indirect.means.p_adult.item() < 0.4
assert indirect.means.p_incl.item() > 0.99 and indirect.means.p_nbar.item() < 0.5
assert by_s[4] < 0.5 < by_s[5], by_s
assert answer.means.p_adult.item() > 0.9, answer
"""


def test_the_lesson_runs_and_its_answers_hold(command, tmp_path):
    assert "lesson.ipynb" in command("examples").stdout
    notebook = nbformat.read(tmp_path / "corpora" / "lesson.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(ANSWERS))
    nbclient.execute(notebook, cwd=tmp_path / "corpora", timeout=300)
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
    assert any("image/png" in out.get("data", {}) for out in outputs)
