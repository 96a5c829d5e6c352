"""What a chapter has defined above an exercise, for code that is checked outside its notebook.

Only the statements that the reader's code depends on are run.
"""

import ast
import builtins
import symtable
from collections.abc import Iterable, Iterator

DEFINITIONS = ast.FunctionDef | ast.ClassDef


def needed(source: str, above: Iterable[str]) -> ast.Module:
    """The statements of the cells `above` that give `source` its names, in their own order."""
    statements = [statement for cell in above for statement in _statements(cell)]
    kept: set[int] = set()

    def provide(name: str, end: int) -> None:
        for i in reversed(range(end)):
            statement = statements[i]
            if name in changed(statement) and i not in kept:
                kept.add(i)
                # A function looks its names up when it is called, after all the cells have run.
                before = len(statements) if isinstance(statement, DEFINITIONS) else i
                for used in _used(ast.unparse(statement)):
                    provide(used, before)
            if name in _bound(statement):
                return

    for name in free_names(source):
        provide(name, len(statements))
    return ast.Module([statements[i] for i in sorted(kept)], [])


def free_names(source: str) -> set[str]:
    """The names that `source` uses but does not define, apart from Python's own."""
    statements = _statements(source)
    own = {name for statement in statements for name in _bound(statement)}
    return (_used(source) if statements else set()) - own - set(vars(builtins))


def _statements(source: str) -> list[ast.stmt]:
    try:
        compile(source, "", "exec")
    except (SyntaxError, ValueError):  # running it will say what is wrong
        return []
    return ast.parse(source).body


def _used(source: str) -> set[str]:
    """The global names that some code reads, inside its functions too."""

    def within(scope: symtable.SymbolTable) -> Iterator[str]:
        yield from (
            s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()
        )
        for inner in scope.get_children():
            yield from within(inner)

    return set(within(symtable.symtable(source, "", "exec")))


def _bound(statement: ast.stmt) -> set[str]:
    """The names to which a statement gives a whole new value."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
        case ast.Assign(targets=targets):
            nodes = (node for target in targets for node in ast.walk(target))
            return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return set()


def changed(statement: ast.stmt) -> set[str]:
    """The names that a statement binds or may alter, as by `x[i] += 1` or `x.append(y)`."""
    if isinstance(statement, DEFINITIONS):
        return _bound(statement)
    altered = []
    for node in ast.walk(statement):
        match node:
            case ast.Assign(targets=targets):
                altered += targets
            case ast.AugAssign(target=target) | ast.AnnAssign(target=target):
                altered.append(target)
            case ast.Expr(ast.Call(ast.Attribute(owner, "append" | "extend" | "update" | "add"))):
                altered.append(owner)
    return _bound(statement) | {name for target in altered for name in _roots(target)}


def _roots(target: ast.expr) -> Iterator[str]:
    match target:
        case ast.Name(name):
            yield name
        case ast.Subscript(value=inner) | ast.Attribute(value=inner) | ast.Starred(value=inner):
            yield from _roots(inner)
        case ast.Tuple(parts) | ast.List(parts):
            yield from (name for part in parts for name in _roots(part))
