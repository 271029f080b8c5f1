from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from detectors.training.actions import start_training
from detectors.training.queries import release_named
from smellsort.errors import InputError
from workspace.command import SmellsortCommand, add_json_option, add_project_option
from workspace.jobs.foreground import run_in_foreground
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Fits the learned detector on a release, and chooses each code's method by cross-validation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_option(parser)
        parser.add_argument("--release", metavar="R", help="the release's name; the newest by default")
        parser.add_argument("--name", default="", help="a name for the model")
        parser.add_argument("--out", type=Path, metavar="FILE", help="also save the model here, for `detect --trained`")
        parser.add_argument("--live", action="store_true", help="never look at later turns")
        parser.add_argument("--seed", type=int, default=1)
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        release, out = release_named(project_named(options["project"]), options["release"]), options["out"]
        if out and (out.is_dir() or not out.parent.is_dir()):
            raise InputError(f"The model cannot be saved as {out}: name a file in a folder that exists.")
        settings = {name: options[name] for name in ("name", "live", "seed")}
        model = start_training(actor=None, release=release, in_foreground=True, **settings)
        if model.job:
            run_in_foreground(model.job)
        model.refresh_from_db()
        if out:
            out.write_text(model.content, encoding="utf-8")
        lines = [f"  {code['key']}: {_outcome(code)}" for code in model.codes]
        document = {"name": model.name, "release": release.name, "live": model.live, "codes": model.codes}
        self.report(document, "\n".join([f"Trained “{model}” on “{release}”.", *lines]))


def _outcome(code: dict[str, Any]) -> str:
    if "positives" not in code:
        return str(code["not_covered"])
    figures = code["held_out"]
    return (
        f"{code['positives']} examples, threshold {code['threshold']:.2f}, {code['method']}. Held-out F1 "
        f"{figures['f1']:.2f}, against {figures['baseline_f1']:.2f} for always saying yes"
        f"{'' if figures['beats_baseline'] else ': no better than that baseline'}. "
        f"The top fifth holds {figures['top_fifth']:.0%}. {code['not_covered']}"
    ).strip()
