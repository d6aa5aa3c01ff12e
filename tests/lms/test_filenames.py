import re
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classlib.lms.intake.filenames import canvas_label, moodle_label, plain_owner

numbers = st.integers(1, 10**12)
words = st.text("abzéß王ж _-',.19", min_size=1, max_size=15)
file_names = st.builds("{}.ipynb".format, st.text("ahw _-()019é", min_size=1, max_size=20))


def as_canvas_squeezes(name):
    name = re.sub(r"\W", "", name.lower())
    return "_".join(part for part in name.split("_") if not part.isdigit())


@given(words, st.booleans(), numbers, numbers, file_names)
def test_canvas_names_give_back_their_parts(name, late, user, attachment, file):
    whole = f"{as_canvas_squeezes(name)}_{'LATE_' * late}{user}_{attachment}_{file}"
    label = canvas_label(PurePosixPath(whole))
    assert (label.owner.key, label.late, label.attachment) == (str(user), late, attachment)
    assert (label.file, label.return_as) == (file, whole)


@given(words, numbers, file_names, st.sampled_from(["/", "_/", "_"]))
def test_moodle_names_give_back_their_parts(name, participant, file, joint):
    name = name.replace("_", " ")
    prefix = f"{name}_{participant}_assignsubmission_file{joint}"
    label = moodle_label(PurePosixPath(f"download/{prefix}{file}"))
    assert (label.owner.key, label.owner.name) == (str(participant), name)
    assert (label.file, label.return_as) == (file, prefix)


@pytest.mark.parametrize(
    ("name", "key", "late", "file"),
    [
        ("anon_Qx7b2_555_hw1.ipynb", "anon_Qx7b2", False, "hw1.ipynb"),
        ("LATE_anon_Qx7b2_555_hw1_1_2.ipynb", "anon_Qx7b2", True, "hw1_1_2.ipynb"),
        ("anon_12345_555_hw1.ipynb", "12345", False, "hw1.ipynb"),
        ("group3_101_555_hw1.ipynb", "101", False, "hw1.ipynb"),
        ("late_101_555_hw1.ipynb", "101", False, "hw1.ipynb"),
        ("alphasim_LATE_101_text.html", "101", True, "text.html"),
        ("alphasim_101_link.html", "101", False, "link.html"),
        ("alphasim_101_555_timestamp.txt", "101", False, "uploaded-timestamp.txt"),
        ("alphasim_101_555_..", "101", False, "uploaded-.."),
    ],
)
def test_canvas_special_names(name, key, late, file):
    label = canvas_label(PurePosixPath(name))
    assert (label.owner.key, label.late, label.file) == (key, late, file)


@pytest.mark.parametrize("name", ["sim_hw1.ipynb", "sim_2027_03_05.ipynb", "Sim A_1_2_hw1.ipynb"])
def test_a_plain_name_is_not_taken_for_canvas(name):
    assert canvas_label(PurePosixPath(name)) is None


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("007.ipynb", "007"),
        ("hw1_sim.a.ipynb", "sim.a"),
        ("Alpha, Simulated - HW1.ipynb.json", "Alpha, Simulated"),
        ("shw1.zip", "shw1"),
        ("hw1 (1).ipynb", ""),
    ],
)
def test_plain_names(name, owner):
    assert plain_owner(name, ["hw1"]) == owner
