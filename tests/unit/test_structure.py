"""Rules for the whole package that no reviewer should have to hold in mind."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import otus

PACKAGE = Path(otus.__file__).parent


def files_with(pattern):
    sources = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
    found = (path for path, source in sources.items() if re.search(pattern, source))
    return {path.relative_to(PACKAGE).as_posix() for path in found}


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("otus", cache_dir=None)  # it counts imports for type checking too
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) >= len(imports)


def test_only_the_kernel_makes_a_permit_and_only_a_permit_sends_input():
    assert files_with(r"\bPermit\(") == {"kernel/tool_call.py"}
    assert files_with(r"\.send_input\(") == {"page/permit.py"}
