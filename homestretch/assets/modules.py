"""Joins our ES modules into one script. Each becomes a function that `static/js/loader.js` runs when it is needed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)\.js";', re.MULTILINE)
LATE_IMPORT = re.compile(r'\bimport\("([^"]+)\.js"\)')
EXPORT = re.compile(r"^export ((?:async )?function\*?|class|const|let) (\w+)", re.MULTILINE)
LEFT_OVER = re.compile(r"^(?:import|export)\b.*|\bimport[(.].*", re.MULTILINE)
COMMENT = re.compile(r"^ *(?://.*|/\*\*.*\*/)\n", re.MULTILINE)


def joined(sources: Mapping[str, str]) -> str:
    """It knows `import { a } from "./b.js"`, `import("./b.js")`, and `export` before a declaration."""
    exported = defaultdict(
        set, {name: {found for _, found in EXPORT.findall(text)} for name, text in sources.items()}
    )
    for name, source in sources.items():  # One declaration may hold several names.
        for names, path in IMPORT.findall(source):
            exported[_beside(name, path)] |= {one.split()[0] for one in names.split(",") if one.strip()}
    return "".join(_as_function(name, source, exported[name]) for name, source in sources.items())


def _beside(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def _as_function(name: str, source: str, exported: set[str]) -> str:
    def use(path: str) -> str:
        return f'useModule("{_beside(name, path)}")'

    body = EXPORT.sub(r"\1 \2", COMMENT.sub("", source))
    body = IMPORT.sub(lambda line: f"const {{{line[1].replace(' as ', ': ')}}} = {use(line[2])};", body)
    body = LATE_IMPORT.sub(lambda call: use(call[1]), body)
    if line := LEFT_OVER.search(body):
        raise ValueError(f"static/js/{name}.js cannot be joined to the others: {line[0]}")
    exports = ", ".join(f"get {one}() {{ return {one}; }}" for one in sorted(exported))
    return f'defineModule("{name}", () => {{\n"use strict";\n{body}\nreturn {{ {exports} }};\n}});\n'
