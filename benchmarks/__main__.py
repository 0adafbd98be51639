"""Run the named benchmarks, or all of them, and print their tables in Markdown."""

import argparse
import compileall
import importlib
import platform

import cbrtext
from cbrtext.parallel import thread_count

NAMES = [
    "sparse_graph",
    "dense_graph",
    "table_graph",
    "whole_profile",
    "scale",
    "functions",
    "complexity",
    "sampling",
    "estimating",
    "auto_editing",
    "editors",
    "editor_speed",
    "advising",
    "label_noise",
    "comparing",
    "report_page",
    "intervals",
    "text_defaults",
    "vectorising",
    "languages",
]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
names = parser.parse_args().names
if unknown := set(names) - set(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()}")
compileall.compile_dir(cbrtext.__path__[0], quiet=1)  # as pip has done for the peers
print(f"{platform.machine()}, {thread_count()} threads, Python {platform.python_version()}\n")
for name in names or NAMES:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"## {module.__doc__}\n", flush=True)
    module.run()
