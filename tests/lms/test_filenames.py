import re
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classlib.intake.plain import plain_owner, repeated_hand_ins
from classlib.lms import ADAPTERS, adapter
from tests.lms.making import write

numbers = st.integers(100, 10**12)
words = st.text("abzéß王ж _-',.19", min_size=1, max_size=15)
file_names = st.builds("{}.ipynb".format, st.text("ahw _-()019é", min_size=1, max_size=20))


def as_canvas_squeezes(name):
    name = re.sub(r"\W", "", name.lower())
    return "_".join(part for part in name.split("_") if not part.isdigit())


def read(kind, path):
    return adapter(kind).labels({path: None}, None).get(path)


canvas_label, moodle_label = partial(read, "canvas"), partial(read, "moodle")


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
        ("team_1_101_555_hw1.ipynb", "101", False, "hw1.ipynb"),
        ("team_12_LATE_101_555_hw1.ipynb", "101", True, "hw1.ipynb"),
        ("team_1_101_text.html", "101", False, "text.html"),
        ("alphasim_101_555_2027_hw1.ipynb", "101", False, "2027_hw1.ipynb"),
    ],
)
def test_canvas_special_names(name, key, late, file):
    label = canvas_label(PurePosixPath(name))
    assert (label.owner.key, label.late, label.file) == (key, late, file)


@pytest.mark.parametrize("name", ["sim_hw1.ipynb", "sim_2027_03_05.ipynb", "Sim A_1_2_hw1.ipynb"])
def test_a_plain_name_is_not_taken_for_an_lmss(name):
    assert not any(read(kind, PurePosixPath(name)) for kind in ADAPTERS)


times = st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1))


@given(words, numbers, file_names, times, st.sampled_from(["/", " - "]))
def test_brightspace_names_give_back_their_parts(name, user, file, time, joint):
    name = f"Simulated {name}x"
    prefix = f"{user}-351765 - {name} - {time:%b %-d, %Y %-I%M %p}{joint}"
    label = read("brightspace", PurePosixPath(f"download/{prefix}{file}"))
    assert (label.owner.key, label.owner.name) == (str(user), name)
    assert (label.file, label.return_as, label.time) == (file, prefix, f"{time:%Y-%m-%d %H:%M}")


@pytest.mark.parametrize(
    ("folder", "time"),
    [
        ("Simulated Alpha - 18 May 2025 12_24", "2025-05-18 12:24"),
        ("Simulated Alpha - 18 May, 2025 12:24 AM", "2025-05-18 00:24"),
        ("Simulated Alpha- Sep 5, 2025 905 PM", "2025-09-05 21:05"),
        ("Simulated Alpha - 18 mei 2025 1224", "18 mei 2025"),
    ],
)
def test_brightspace_times_as_other_sites_write_them(folder, time):
    label = read("brightspace", PurePosixPath(f"152711-351765 - {folder}/hw1.ipynb"))
    assert (label.owner.name, label.time) == ("Simulated Alpha", time)


@given(words, st.from_regex(r"[a-z][a-z0-9_.]{0,8}", fullmatch=True), file_names, times)
def test_blackboard_names_give_back_their_parts(tmp_path_factory, title, username, file, time):
    stem = f"{title}_{username}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
    receipt = f"Name: Simulated Alpha ({username})\nAssignment: {title}\nDate Submitted: x EST\n"
    path = PurePosixPath(f"{stem}_{file}")
    on_disk = write(tmp_path_factory.getbasetemp() / "receipt", receipt)
    label = adapter("blackboard").labels({path: None, PurePosixPath(f"{stem}.txt"): on_disk}, None)
    assert (label[path].owner.key, label[path].file) == (username, file)
    assert label[path].time == f"{time:%Y-%m-%d %H:%M:%S} EST"


@pytest.mark.parametrize(
    ("keys", "is_repeated"),
    [
        ("sima_2027-03-05_1200 sima_2027-03-06_0900", True),
        ("20270305T120000Z-sima 20270306T090000Z-sima 20270305T130000Z-simb", True),
        ("sima sima_attempt2 simb", True),
        ("sima_try_1 sima_try_2", True),
        ("88213_sima 88250_sima 88214_simb", True),
        ("1001_2027-03-05 1001_2027-03-06", True),
        ("1001_2027-03-05 1002_2027-03-05", False),
        ("20270301 20270302 20270303", False),
        ("jsmith2 jsmith3 kpatel", False),
        ("cs101_17 cs101_18", False),
        ("team_1 team_2 sima", False),
        ("submission_88213 submission_88214", False),
    ],
)
def test_names_that_look_like_several_hand_ins_of_one_student(keys, is_repeated):
    assert bool(repeated_hand_ins(keys.split())) == is_repeated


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
