"""The `smellsort` command, which `manage.py` is too."""

import io
import os
import sys

from smellsort.version import __version__

# Listed here so that help needs no Django start-up.
COMMANDS = {
    "serve": "Run the web app and its jobs",
    "demo": "Add the demo project",
    "import": "Read chat logs into a project",
    "split": "Find the coding sessions",
    "dump": "Write conversations, sessions or labels as JSON Lines",
    "sample": "Draw a seeded sample of sessions",
    "taxonomy": "Publish a codebook file as the next version",
    "labels": "Import a file of labels as a round",
    "agreement": "Agreement of a table of labels, or of a round",
    "crosstab": "Count a round's turns by two things at once",
    "cardsort": "Agreement and consensus of open card sorts",
    "export": "Freeze a gold corpus and write its files",
    "detect": "Find smells in log files",
    "train": "Fit a detector on a release",
    "evaluate": "Score a detector against a release",
    "simulate": "Run a model through tasks with a simulated user",
    "proxy": "Put InCE in front of a coding assistant",
    "worker": "Run a Celery worker",
    "backup": "Write everything to one file",
    "restore": "Read a backup into an empty home",
    "resetlink": "Print a link that sets a new password for an account",
}


def usage() -> str:
    rows = "".join(f"  {name:<11}{summary}\n" for name, summary in COMMANDS.items())
    return f"usage: smellsort COMMAND [OPTIONS]\n\n{rows}\n`smellsort COMMAND --help` lists a command's options."


def main() -> None:
    _write_utf8()
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(usage())
    elif arguments == ["--version"]:
        print(__version__)
    else:
        _run(arguments)


def _write_utf8() -> None:
    # Windows pipes default to a code page that cannot hold most chats.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "smellsort_site.settings"
    import django
    from django.core.management import execute_from_command_line, get_commands

    from smellsort.errors import SmellsortError

    try:
        django.setup()
        if arguments[0] not in (*get_commands(), "help"):
            print(f"There is no command {arguments[0]!r}.\n\n{usage()}", file=sys.stderr)
            sys.exit(2)
        if arguments[0] not in COMMANDS:
            from django.conf import settings

            from smellsort.files import create_private_folder

            # Django's own commands, such as `migrate`, expect SQLite's folder to be there.
            create_private_folder(settings.HOME)
        execute_from_command_line(["smellsort", *arguments])
    except SmellsortError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. What was saved is kept, and the command can be run again.")
