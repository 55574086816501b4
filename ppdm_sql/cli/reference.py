"""Prints docs/cli.md from the commands' own definitions."""

from dataclasses import fields

from typer.main import get_command

from ppdm_sql.cli import build_app
from ppdm_sql.model.options import ALL_GROUPS, flag

_OPENING = """\
# Command line reference

`make docs` writes this page. Results go to standard output, and notices and progress to standard
error. The exit code is 0 when done, 1 when a check fails or a policy cannot be met, and 2 for bad
input. `ppdm --install-completion` sets up shell completion.
"""


def reference() -> str:
    commands = getattr(get_command(build_app()), "commands")  # noqa: B009 (Typer hides the type)
    described = {
        flag(member.name): (group.__name__, member.metadata["help"])
        for group in ALL_GROUPS
        for member in fields(group)
    }
    everywhere = set.intersection(*({p.opts[0] for p in c.params} for c in commands.values()))
    shared: dict[str, dict[str, str]] = {group.__name__: {} for group in ALL_GROUPS}
    lines = [_OPENING]
    for name, command in commands.items():
        own, groups = [], {}
        for parameter in command.params:
            word = parameter.opts[0]
            spelled = " / ".join(parameter.opts + parameter.secondary_opts)
            value = "" if getattr(parameter, "is_flag", False) else parameter.metavar or "TEXT"
            usage = f"{spelled} {value}".strip() if word.startswith("-") else value
            row = "| `{}` | {} |".format(usage.replace("|", "\\|"), parameter.help or "")
            group, text = described.get(word, ("Common" if word in everywhere else "", ""))
            if group and (parameter.help or "").startswith(text):
                shared.setdefault(group, {})[word] = row
                groups[group] = f"[{group.lower()}](#{group.lower()}-options)"
            else:
                own.append(row)
        example = command.epilog.partition("Example:\n  ")[2]
        lines += [f"## ppdm {name}\n", " ".join(command.help.split()) + "\n"]
        lines += [f"```text\n{example}\n```\n", *_table(own)]
        lines.append(f"Option groups: {', '.join(groups.values())}.\n")
    lines.append(
        "A command takes those options of its groups that apply to it; `--help` lists them.\n"
    )
    for group, rows in shared.items():
        lines += [f"## {group} options\n", *_table(list(rows.values()))]
    return "\n".join(lines)


def _table(rows: list[str]) -> list[str]:
    return ["| | |", "|---|---|", *rows, ""] if rows else []


if __name__ == "__main__":
    print(reference(), end="")
