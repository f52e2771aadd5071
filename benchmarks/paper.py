"""The systems of He et al. (2018) on the WSJ sample, with skip-gram vectors.

syntagma vectors DATA/english DATA/wsj/sample.conll --tokenized --method skipgram -o wsj.bin
python benchmarks/paper.py DATA wsj.bin
"""

import argparse
from pathlib import Path

import syntagma

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("vectors", type=Path)
parser.add_argument("--cache", type=Path, help="keeps finished runs; empty it if the code changes")
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()

# Each run has one start, like the runs of the authors' code that these are set beside.
recipes = ["gaussian-hmm:restarts=1", "dmv", "edmv", "gaussian-dmv", "flow-dmv"]
recipes += [f"flow-hmm:restarts=1:layers=8:batch_size={size}" for size in (32, 512, 1024)]
options = {"vectors": arguments.vectors, "output": arguments.cache, "jobs": arguments.jobs}
print(syntagma.compare(arguments.data / "wsj/sample.conll", recipes, seeds=5, **options))
