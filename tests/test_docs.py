"""Run this file to write docs/commands.md again."""

import re
from pathlib import Path

from typer.main import get_command

from renome.cli import app

ROOT = Path(__file__).parents[1]


def help_pages(command, path="renome"):
    if hasattr(command, "commands"):
        for name, inner in command.commands.items():
            yield from help_pages(inner, f"{path} {name}")
    else:
        context = command.make_context(path, [], resilient_parsing=True, terminal_width=100)
        yield f"## {path}\n\n```\n{command.get_help(context)}\n```\n"


def reference():
    return "\n".join(
        ["# Commands\n\nEach has a Python twin of the same name.\n", *help_pages(get_command(app))]
    )


def test_every_command_and_option_is_in_the_reference():
    def outline(text):
        return re.findall(r"(?m)^(?:## .*|  --[\w-]+)", text)

    assert outline((ROOT / "docs/commands.md").read_text("utf-8")) == outline(reference())


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall("```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
    assert (tmp_path / "report/report.html").is_file()


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(
            r"\]\((?!http)([^)#]+)", re.sub("(?s)```.*?```", "", page.read_text("utf-8"))
        ):
            assert (page.parent / target).exists(), (page.name, target)


if __name__ == "__main__":
    (ROOT / "docs/commands.md").write_text(reference(), "utf-8")
