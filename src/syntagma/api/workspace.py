"""The folder that ``induce`` writes: never someone else's, resumable, and replaced only whole."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from syntagma.errors import SyntagmaError
from syntagma.storage import holds_part

CORPUS, BRACKETS, REPORT, MODEL = RESULTS = "corpus.conllu", "corpus.mrg", "report.html", "model"
UNFINISHED = ".unfinished"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # file managers leave these in any folder


class Workspace:
    """A destination, with a hidden folder in it for the work in progress."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.work = folder, folder / UNFINISHED
        self.staged, self.retired = self.work / "new", self.work / "old"

    def check(self, inputs: Collection[Path], force: bool) -> None:
        if not self.folder.exists():
            return
        if not self.folder.is_dir():
            raise SyntagmaError(f"{self.folder} is a file; -o names a folder")
        present = {path.name for path in self.folder.iterdir()} - _LITTER
        if present and UNFINISHED not in present and not holds_part(self.folder / MODEL):
            raise SyntagmaError(
                f"{self.folder} holds files that syntagma did not write; choose an empty folder"
            )
        for path in inputs:
            for name in *RESULTS, UNFINISHED:
                if path.resolve().is_relative_to((self.folder / name).resolve()):
                    raise SyntagmaError(f"{path} is an input, and would be overwritten; change -o")
        # Once the swap has begun, what stands in the folder is no longer a whole result.
        if present & set(RESULTS) and not force and not self.retired.exists():
            raise SyntagmaError(f"{self.folder} already holds a result; add --force to replace it")

    def checkpoints(self, fingerprint: str) -> Path:
        """Where a run keeps its finished stages; another command's are not mixed with them."""
        return self.work / "stages" / fingerprint

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder to write the results in. They take their places once all are whole."""
        shutil.rmtree(self.staged, ignore_errors=True)
        self.staged.mkdir()
        try:
            yield self.staged
            shutil.rmtree(self.retired, ignore_errors=True)
            self.retired.mkdir()
            for source, target in (self.folder, self.retired), (self.staged, self.folder):
                for name in RESULTS:
                    with suppress(FileNotFoundError):
                        (source / name).rename(target / name)
        finally:
            shutil.rmtree(self.staged, ignore_errors=True)
        shutil.rmtree(self.retired)
        shutil.rmtree(self.work / "stages", ignore_errors=True)


@contextmanager
def claim(folder: Path, inputs: Collection[Path], force: bool) -> Iterator[Workspace]:
    """Hold a destination for one run, having made sure that it may and can be written."""
    space = Workspace(folder)
    lock = filelock.FileLock(space.work / "lock", blocking=False)
    try:
        new = not folder.exists()
        space.check(inputs, force)
        space.work.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise SyntagmaError(f"another run is writing to {folder}") from None
    except OSError as error:
        raise SyntagmaError(f"cannot write to {folder}: {error.strerror}") from error
    try:
        yield space
    finally:
        lock.release()
        if not any(path.is_dir() for path in space.work.iterdir()):  # nothing to resume from
            shutil.rmtree(space.work)
            if new and not any(folder.iterdir()):
                folder.rmdir()
