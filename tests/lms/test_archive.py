import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classlib.errors import CourseError
from classlib.files.archive import unpack
from tests.lms.making import tree, zipped

FILES = {"a/hw1.ipynb": "first " * 40, "b.txt": "second"}


def test_files_come_out_as_they_went_in(tmp_path):
    archive = zipped(tmp_path / "in.zip", {"a/": "", "a\\c.txt": "from Windows"} | FILES)
    unpack(archive, tmp_path / "out")
    assert tree(tmp_path / "out") == FILES | {"a/c.txt": "from Windows"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../escaped.txt", "points outside"),
        ("a/../../escaped.txt", "points outside"),
        ("..\\escaped.txt", "points outside"),
        ("{tmp}/escaped.txt", "points outside"),
        ("C:escaped.txt", "points outside"),
        ("d/" * 30 + "deep.txt", "folders deep"),
        ("n" * 300, "too long"),
        ("b.txt/under_a_file.txt", "twice"),
        ("./b.txt", "twice"),
    ],
)
def test_a_bad_entry_is_refused_before_anything_is_written(tmp_path, name, cause):
    archive = zipped(tmp_path / "in.zip", FILES | {name.format(tmp=tmp_path): "x"})
    with pytest.raises(CourseError, match=cause):
        unpack(archive, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [archive]


def test_names_in_utf8_without_the_flag(tmp_path):
    archive = zipped(tmp_path / "in.zip", {"BXXta.ipynb": "x"})
    archive.write_bytes(archive.read_bytes().replace(b"XX", "ê".encode()))
    assert [*unpack(archive, tmp_path / "out").values()] == [tmp_path / "out" / "Bêta.ipynb"]


@given(st.lists(st.text("aA?_:./", min_size=1, max_size=4).map("{}x".format), unique=True))
def test_names_that_windows_or_macos_cannot_hold_or_tell_apart(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("names")
    try:
        places = unpack(zipped(folder / "in.zip", {name: name for name in names}), folder / "out")
    except CourseError as error:
        assert "twice" in str(error) or "outside" in str(error)
        return
    assert sorted(path.read_text() for path in places.values()) == sorted(names)
    written = [str(path.relative_to(folder)).lower() for path in (folder / "out").rglob("*")]
    assert len(set(written)) == len(written) and not set("?:") & set("".join(written))


def test_a_file_hidden_by_a_damaged_length_is_noticed(tmp_path):
    content = bytearray(zipped(tmp_path / "in.zip", FILES).read_bytes())
    content[content.index(b"PK\x01\x02") + 32] = 99  # the length of the first entry's comment
    (tmp_path / "in.zip").write_bytes(content)
    with pytest.raises(CourseError, match="damaged"):
        unpack(tmp_path / "in.zip", tmp_path / "out")


def test_a_link_is_refused(tmp_path):
    link = zipfile.ZipInfo("hw1.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(CourseError, match="is a link"):
        unpack(zipped(tmp_path / "in.zip", {link: "../other.ipynb"}), tmp_path / "out")


def test_limits_on_size_and_count(tmp_path):
    archive = zipped(tmp_path / "in.zip", FILES | {"zeros": bytes(3 * 2**20)})
    with pytest.raises(CourseError, match="unpacks to 3 MB, and the limit is 1 MB"):
        unpack(archive, tmp_path / "out", max_bytes=2**20)
    with pytest.raises(CourseError, match="holds 3 files"):
        unpack(archive, tmp_path / "out", max_files=2)


def test_an_understated_size_does_not_get_round_the_limit(tmp_path):
    archive = zipped(tmp_path / "in.zip", {"zeros": bytes(2**22)})
    size = (2**22).to_bytes(4, "little")
    archive.write_bytes(archive.read_bytes().replace(size, (9).to_bytes(4, "little")))
    with pytest.raises(CourseError, match="damaged"):
        unpack(archive, tmp_path / "out", max_bytes=100)


@settings(max_examples=300)
@given(st.data())
def test_any_damage_is_a_message_or_leaves_the_contents_whole(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("damage")
    archive = zipped(folder / "in.zip", FILES)
    content = bytearray(archive.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place : place + data.draw(st.sampled_from([1, 999]))] = data.draw(st.binary(max_size=1))
    archive.write_bytes(content)
    try:
        unpack(archive, folder / "out")
    except CourseError:
        return
    assert tree(folder / "out") in (FILES, {})  # intake refuses an empty download
