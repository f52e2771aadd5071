"""Fetching a Universal Dependencies treebank into a cache."""

import difflib
import os
import re
from pathlib import Path

from syntagma.atomic import replacing
from syntagma.corpus.files import Source
from syntagma.corpus.treebanks import RELEASE, TRAINING_PARTS, TREEBANKS
from syntagma.errors import SyntagmaError

_BASE_URL = "https://raw.githubusercontent.com/UniversalDependencies"
_TIMEOUT = 60  # seconds of silence
_WORD_ROW = re.compile(rb"^1(\t[^\t\n]+){9}$", re.MULTILINE)


def download(code: str, *, cache: Source | None = None) -> list[Path]:
    """Fetch a treebank, unless it is already in the cache, and return its files in name order.

    The files have a folder to themselves. ``SYNTAGMA_UD_URL`` may name a mirror.

    Args:
        code: One of ``TREEBANKS``, such as ``en_ewt``.
        cache: The folder to keep treebanks in. Otherwise ``SYNTAGMA_CACHE``, or else the
            platform's cache folder.
    """
    from platformdirs import user_cache_path

    code = _known(code)
    cache = cache or os.environ.get("SYNTAGMA_CACHE") or user_cache_path("syntagma")
    folder = Path(cache).expanduser() / f"ud-{RELEASE}" / code
    base = (os.environ.get("SYNTAGMA_UD_URL") or _BASE_URL).rstrip("/")
    splits = (*TRAINING_PARTS.get(code, ["train"]), "dev", "test")
    paths = [folder / f"{code}-ud-{split}.conllu" for split in splits]
    # Every treebank has a test set. It comes last, so that it marks a finished download.
    if not paths[-1].exists():
        for split, path in zip(splits, paths, strict=True):
            if not path.exists():
                url = f"{base}/{TREEBANKS[code]}/{RELEASE}/{path.name}"
                _fetch(url, path, optional=split in ("train", "dev"))
    return sorted(path for path in paths if path.exists())


def _known(name: str) -> str:
    code = name.strip().lower().replace("-", "_")
    if code in TREEBANKS:
        return code
    similar = [
        known
        for known, repository in TREEBANKS.items()
        if known.startswith(f"{code}_") or f"_{code}-" in repository.lower()
    ]
    similar = similar or difflib.get_close_matches(code, TREEBANKS) or ["en_ewt"]
    raise SyntagmaError(f"unknown treebank {name!r}; try {', '.join(similar)}")


def _fetch(url: str, path: Path, *, optional: bool) -> None:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            content = response.read()  # unlike reading in pieces, this notices a cut connection
    except (OSError, HTTPException, ValueError) as error:
        if optional and isinstance(error, HTTPError) and error.code == 404:
            return
        advice = "check the connection, or set SYNTAGMA_UD_URL to a mirror"
        raise SyntagmaError(f"cannot download {url}: {error}; {advice}") from error
    if not _WORD_ROW.search(content):
        raise SyntagmaError(f"{url} did not give CoNLL-U; is a proxy or a login page in the way?")
    with replacing(path) as temporary:
        temporary.write_bytes(content)
