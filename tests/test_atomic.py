import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from syntagma.atomic import replacing
from syntagma.errors import SyntagmaError

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def test_the_file_changes_only_when_the_block_succeeds(tmp_path):
    path = tmp_path / "result.txt"
    path.write_text("old")
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert path.read_text() == "old"
        assert temporary.suffix == ".txt"
    assert path.read_text() == "new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), SyntagmaError)],
)
def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path, fault, seen):
    path = tmp_path / "result.txt"
    path.write_text("old")
    with pytest.raises(seen), replacing(path) as temporary:
        temporary.write_text("ha")
        raise fault
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_missing_folders_are_made(tmp_path):
    with replacing(tmp_path / "a" / "b" / "c") as temporary:
        temporary.write_text("new")
    assert (tmp_path / "a" / "b" / "c").read_text() == "new"


@pytest.mark.parametrize("name", [".", "file/below"])
def test_a_bad_destination_is_refused_before_the_work(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(SyntagmaError, match="cannot write"), replacing(tmp_path / name):
        pytest.fail("the block ran")


@posix
def test_permissions_are_the_usual_ones_or_those_already_there(tmp_path):
    usual, new, private = tmp_path / "usual", tmp_path / "new", tmp_path / "private"
    usual.touch()
    private.touch(0o600)
    for path in new, private:
        with replacing(path) as temporary:
            temporary.write_text("x")
    assert new.stat().st_mode == usual.stat().st_mode
    assert private.stat().st_mode & 0o777 == 0o600


@posix
def test_a_link_stays_a_link(tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink()
    assert target.read_text() == "new"


@posix
def test_a_pipe_is_written_in_place(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(pipe.read_text)
        with replacing(pipe) as given:
            given.write_text("through")
        assert received.result() == "through"
    assert pipe.is_fifo()


@posix
def test_the_null_device_is_given_as_it_is():
    with replacing(os.devnull) as given:
        assert given == Path(os.devnull)


@posix
def test_standard_output_redirected_to_a_log_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("before\n")
    code = (
        "from syntagma.corpus import Annotation, Sentence, write;"
        "write([(Sentence(['a', 'b']), Annotation())], '/dev/stdout', format='text')"
    )
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-c", code], stdout=stream, check=True)
    assert log.read_text() == "before\na b\n"
