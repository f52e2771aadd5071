"""Runs the docs' commands and snippets, a page at a time, unless marked ``<!-- not run -->``."""

import doctest
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import syntagma
from syntagma.api.demo import demo_sentences
from syntagma.cli import main
from syntagma.corpus import write
from syntagma.parts import Part
from syntagma.recipes import RECIPES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\n)?```(sh|python|pycon)\n(.*?)```", re.DOTALL)


def blocks(page):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [(language, code) for skipped, language, code in found if not skipped]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """English text, a model of it, and a stand-in treebank that the model itself labelled."""
    folder, sentences = tmp_path_factory.mktemp("docs"), demo_sentences()[:200]
    (folder / "corpus.txt").write_text("\n".join(x.text for x in sentences), "utf-8")
    model = syntagma.induce(folder / "corpus.txt", folder / "out")
    write(((x.sentence, x.annotation) for x in model(sentences)), folder / "gold.conllu")
    return folder


def run_shell(code):
    """Our own commands run in this process, which saves loading PyTorch for each."""
    for command in re.findall(r"^.*<<'END'\n(?s:.*?)^END$|^\w.*$", code, re.MULTILINE):
        feed, ours, arguments = command.partition("syntagma ")
        shell = feed.rstrip("| ") if ours else command
        fed = subprocess.run(shell, shell=True, check=True, capture_output=True).stdout
        if ours:
            arguments = shlex.split(arguments, comments=True)
            result = CliRunner().invoke(main, arguments, fed, catch_exceptions=False)
            assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "here"))
    for registry in RECIPES, Part.registry:  # a page may add its own
        request.addfinalizer(lambda x=registry, old=dict(registry): (x.clear(), x.update(old)))
    names = {"__name__": "docs"}
    for language, code in blocks(page):
        if language == "sh":
            run_shell(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            example = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
