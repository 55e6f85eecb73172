"""The student's kit. It is assembled from an allow-list, so that nothing enters it by accident."""

from posixpath import normpath

from bayesgrade import shipped
from bayesgrade.authoring.code.libraries import kit_requirements
from bayesgrade.authoring.code.stubs import Script, without
from bayesgrade.authoring.compiling import Compiled, libraries_of
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.packaging.contents import kit_code
from bayesgrade.authoring.packaging.notebook import starter_notebook
from bayesgrade.selftest import SUITE
from bayesgrade.suite import write_suite


def kit_files(compiled: Compiled, handouts: Files) -> Files:
    suite, source = compiled.suite, compiled.source
    requirements = kit_requirements(libraries_of(compiled.assignment, source))
    texts = {"requirements.txt": "\n".join(requirements) + "\n"}
    personal = suite.variants and len(suite.variants.each) > 1
    if topic := source.topic:
        unasked = topic.tasks.keys() - suite.wanted.functions
        stub = without(topic.stub, unasked).replace("  # noqa: F401", "")
        texts[f"{source.module}.py"] = stub
        texts[f"{source.module}.ipynb"] = starter_notebook(
            suite.title, source.module, Script(topic.stub.path, stub), source.parts
        )
    return {
        **({} if personal else paper_files(compiled)),
        **{name: text.encode() for name, text in texts.items()},
        **handouts,
        **{name: (shipped.TEMPLATE / name).read_bytes() for name in ("check.py", "test_work.py")},
        **kit_code(),
        SUITE: write_suite(suite.public()),
    }


def paper_files(compiled: Compiled) -> Files:
    """The files to fill in and the given ones, which may differ from one variant to another."""
    sheets = {name: sheet.template.encode() for name, sheet in compiled.sheets.items()}
    return _given(compiled) | {name: template for name, template in sheets.items() if template}


def solution_files(compiled: Compiled) -> Files:
    """A submission that earns every automatic mark."""
    texts = {name: sheet.solution for name, sheet in compiled.sheets.items() if sheet.solution}
    if topic := compiled.source.topic:
        texts[f"{compiled.source.module}.py"] = topic.solution.text
    return {name: text.encode() for name, text in texts.items()}


def _given(compiled: Compiled) -> Files:
    source, files = compiled.source, {}
    secret = [*compiled.sheets, "assignment.toml", "solution.py", "secret-seed.txt"]
    models = [part.model for part in compiled.parts if part.model]
    secret += [model.name for model in models]
    secret += source.topic.secret if source.topic else ()
    secret += [table.get("script", "") for table in compiled.assignment.questions.values()]
    secret_names = {normpath(each).casefold() for each in secret}
    secret_paths = {model.resolve() for model in models} | {
        source.path(script).resolve()
        for each in compiled.assignment.parameters.values()
        for script in filter(None, (each.generator, each.check))
    }
    for name in compiled.assignment.files:
        path, home = source.path(name).resolve(), source.folder.resolve()
        if path in secret_paths or normpath(name).casefold() in secret_names:
            raise source.error("", f"{name} holds answers, so it cannot go into the kit", "files")
        place = (home / name).resolve()
        linked_out = name in source.borrowed and source.path(name).is_symlink()
        exists = source.is_generated(name) or path.is_file()
        if not place.is_relative_to(home) or linked_out or not exists:
            raise source.error("", f"there is no file {name} in the assignment's folder", "files")
        content = source.content(name)
        if name.endswith((".txt", ".md")) and b"{{" in content and source.values:
            content = source.text(name).encode()
        files[place.relative_to(home).as_posix()] = content
    return files
