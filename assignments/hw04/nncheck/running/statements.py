"""A notebook's code as top-level statements, so that one bad line costs only itself."""

import __future__

import ast
import copy
import linecache
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from types import CodeType
from typing import Any

from nncheck.values.calls import Raised, quote
from nncheck.values.departures import newer_syntax_in

# These magics run their body in the notebook's own namespace. `%%capture name` does more.
_TRANSPARENT_MAGICS = {"time", "capture", "prun"}
_BLOCK_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_MAX_BLOCKS_JOINED = 20
# The grader reads the handed-out cells once, and every child that it forks then remembers them.
_REMEMBERED = 1024
_UNPARSABLE = (SyntaxError, ValueError, RecursionError)
_MAGICS_THAT_DEFINE = re.compile(r"_magic\('(run|capture|pylab|store|reset|writefile|file)'|^run ")
_HISTORY = re.compile(r"_{1,3}|_i*\d+|_i{1,3}|_[io]h|In|Out")
CAUGHT = "__caught__"
"""The function that every `except` block calls first. The driver supplies it."""
Position = tuple[int, int]
"""Which of the cells that are run, and which statement in it."""


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    """Its cell's number, as the student would count."""
    text: str
    node: ast.stmt | None
    syntax_error: Raised | None = None
    position: Position = (0, 0)

    @property
    def file(self) -> str:
        return f"<cell {self.cell}>"

    @cached_property
    def code(self) -> CodeType:
        return _in_file(_compile(self.node, "except" in self.text), self.file)

    def run(self, namespace: dict[str, Any]) -> object:
        try:
            return eval(self.code, namespace)
        except (NameError, AttributeError, TypeError):
            if not isinstance(self.node, (ast.FunctionDef, ast.ClassDef)):
                raise
        # Python 3.14 leaves type hints unevaluated, so a hint must not be what fails.
        lazy = _compile(self.node, "except" in self.text, __future__.annotations.compiler_flag)
        return eval(_in_file(lazy, self.file), namespace)

    @cached_property
    def binds(self) -> frozenset[str]:
        """The notebook names that it assigns, defines, imports or deletes."""
        if self.node is None:
            return frozenset(re.findall(r"^(?:def\s+|(?=\w+\s*=))(\w+)", self.text, re.M))
        return frozenset(_bound_names(self.node))

    @cached_property
    def checks(self) -> list[str]:
        """The questions for which it calls `grader.check`."""
        return re.findall(r"\.check\(\s*[\"']([\w.-]+)[\"']", self.text)

    @property
    def imports(self) -> set[str]:
        """The packages that it imports, however deep inside it."""
        modules = []
        for node in ast.walk(self.node) if self.node else ():
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules.append(node.module)
        return {module.partition(".")[0] for module in modules}

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom))

    @property
    def reads_history(self) -> bool:
        """Whether it uses `_` or `Out`, which depend on the order in which cells were run."""
        return any(
            _HISTORY.fullmatch(name) and name not in self.binds for name in self.code.co_names
        )

    @property
    def may_define_anything(self) -> bool:
        return "*" in self.binds or bool(_MAGICS_THAT_DEFINE.search(self.text))


@lru_cache(_REMEMBERED)
def _compile(node: ast.stmt | None, catches: bool, flags: int = 0) -> CodeType:
    tree: ast.Module | ast.Expression = ast.Module([node] if node else [], [])
    if isinstance(node, ast.Expr):
        tree = ast.Expression(node.value)
    elif catches:
        tree = ast.fix_missing_locations(_ReportCaught().visit(copy.deepcopy(tree)))
    mode = "eval" if isinstance(tree, ast.Expression) else "exec"
    code: CodeType = compile(tree, "<cell>", mode, flags, dont_inherit=True)
    return code


def _in_file(code: CodeType, file: str) -> CodeType:
    inner = (
        _in_file(each, file) if isinstance(each, CodeType) else each for each in code.co_consts
    )
    return code.replace(co_filename=file, co_consts=tuple(inner))


class _ReportCaught(ast.NodeTransformer):
    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.body.insert(0, ast.Expr(ast.Call(ast.Name(CAUGHT, ast.Load()), [], [])))
        return self.generic_visit(node)


@cache
def magic_translator() -> Any:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager()


def split_all(cells: Iterable[tuple[int, str]]) -> list[Statement]:
    """From each cell's number and text."""
    return [
        replace(statement, position=(index, place))
        for index, (number, source) in enumerate(cells)
        for place, statement in enumerate(split(number, source))
    ]


def split(cell: int, source: str) -> list[Statement]:
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    lines = source.split("\n")
    linecache.cache[f"<cell {cell}>"] = (len(source), None, [f"{line}\n" for line in lines], "")
    try:
        return [Statement(cell, *parsed) for parsed in _parse(source)]
    except _UNPARSABLE:
        return _salvage(cell, lines)


@lru_cache(_REMEMBERED)
def _parse(source: str) -> list[tuple[str, ast.stmt]]:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        source = re.sub(r"(?m)^([ \t]*(?:\w+ *= *)?)%time +", r"\1", source)
        body = source.lstrip("\n")
        # IPython drops leading blank lines, which would shift every line number.
        source = "\n" * (len(source) - len(body)) + magic_translator().transform_cell(body)
        tree = ast.parse(source)
    lines = source.split("\n")
    statements: list[tuple[str, ast.stmt]] = []
    for node in tree.body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : node.end_lineno])
        match node:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic" | "run_line_magic" as kind),
                    [ast.Constant(magic), *_, ast.Constant(str(body))],
                )
            ) if magic in _TRANSPARENT_MAGICS and not re.search(
                r"'capture', '[^']*(?<![\w-])\w", text
            ):
                statements += _parse("\n" * (first - (kind == "run_line_magic")) + body)
            case ast.Import(names):
                singles = (ast.copy_location(ast.Import([name]), node) for name in names)
                statements += [(text, single) for single in singles]
            case _:
                statements.append((text, node))
    return statements


def _plainly(message: str) -> str:
    """Python gives only the number of a character that was pasted in from a web page."""
    if found := re.search(r"invalid.* character.*U\+([0-9A-F]+)", message):
        name = unicodedata.name(chr(int(found[1], 16)), "strange character").lower()
        return f"this line has a {name}, which often comes from pasting. Type the line again."
    return quote(message)


def _salvage(cell: int, lines: list[str]) -> list[Statement]:
    """The unindented blocks that parse, and a syntax error for each of the others."""
    edges = sorted(
        {0, len(lines), *(n for n, text in enumerate(lines) if _BLOCK_START.match(text))}
    )
    statements = []
    block = 0
    while block < len(edges) - 1:
        start = edges[block]
        errors: list[Exception] = []
        # A decorator, a bracket or a long string can carry a statement over several blocks.
        for end in edges[block + 1 : block + 1 + _MAX_BLOCKS_JOINED]:
            try:
                parsed = _parse("\n" * start + "\n".join(lines[start:end]))
            except _UNPARSABLE as error:
                errors.append(error)
            else:
                statements += [Statement(cell, *each) for each in parsed]
                block += len(errors)
                break
        else:
            end = edges[block + 1]
            number = min(getattr(errors[0], "lineno", None) or start + 1, end)
            raised = Raised(
                "SyntaxError",
                _plainly(getattr(errors[0], "msg", str(errors[0]))),
                quote(lines[number - 1].strip()),
                f"in cell {cell}, line {number}",
                departure=newer_syntax_in(lines[number - 1].strip()),
            )
            statements.append(Statement(cell, "\n".join(lines[start:end]).strip(), None, raised))
        block += 1
    return statements


@lru_cache(_REMEMBERED)
def _bound_names(root: ast.AST) -> set[str]:
    names = set()
    pending = [root]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case ast.Name(name, ast.Store() | ast.Del()):
                names.add(name)
            case ast.Lambda() | ast.comprehension() | ast.Call() | ast.List(ctx=ast.Load()):
                pass
            case _:
                pending += ast.iter_child_nodes(node)
    return names
