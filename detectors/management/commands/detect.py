import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from detectors.loading import detect_each
from smellsort.chat import Conversation, Session
from smellsort.codebook import Codebook, builtin_codebook, read_codebook
from smellsort.detection import Detection, DetectorOptions, DetectorProfile, load_detector
from smellsort.disentangle import split_locally
from smellsort.evidence import step_fields
from smellsort.files import file_content
from smellsort.llm import Budget, ModelClient, NoEndpointError, resolve_model
from smellsort.llm.batch import PENDING
from smellsort.llm.endpoints import NO_ENDPOINT
from smellsort.readers import FORMATS, read_chats
from workspace.command import SmellsortCommand, usage_error
from workspace.endpoints.batches import add_batch_options, batch_files, connect, current_batch
from workspace.endpoints.forms import add_cap_options, cap_from
from workspace.endpoints.plans import configured_endpoints


class Command(SmellsortCommand):
    help = "Finds smells in log files, and prints them as JSON Lines. It needs no project."
    needs_home = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="chat logs: files, folders or archives")
        parser.add_argument("--detector", metavar="NAME", help="rules (the default), learned, llm, or an installed one")
        parser.add_argument("--live", action="store_true", help="judge each turn without the later ones")
        parser.add_argument("--split", action="store_true", help="judge only the coding sessions, each on its own")
        parser.add_argument(
            "--format", choices=sorted(FORMATS), type=str.lower, help="the logs' format, if it is not recognised"
        )
        parser.add_argument("--trained", type=Path, metavar="FILE", help="for learned: a model that `train` saved")
        parser.add_argument("--model", metavar="M", help="for llm: the judge, as model or model@endpoint")
        parser.add_argument("--codebook", type=Path, metavar="FILE", help="for llm: a taxonomy other than the built-in")
        parser.add_argument("--check", action="store_true", help="for llm: check each finding in a second call")
        parser.add_argument("--doubts", action="store_true", help="also print the leads whose score is under 0.5")
        add_cap_options(parser)
        add_batch_options(parser)

    def run(self, **options: Any) -> None:
        name = options["detector"] or ("learned" if options["trained"] else "llm" if options["model"] else "rules")
        if name == "rules" and (options["trained"] or options["model"] or options["codebook"]):
            raise usage_error("The rules detector takes no --trained, --model or --codebook.")
        if options["check"] and name != "llm":
            raise usage_error("--check is for the llm detector. Name a judge with --model.")
        self._with_doubts = options["doubts"]
        with batch_files(options, uses_model=bool(options["model"]), warn=self.warn):
            self._detect(name, options)
        if self.counts["skipped"] or self.counts["unscored turns"]:
            self.exit_incomplete()

    def _detect(self, name: str, options: dict[str, Any]) -> None:
        if name == "llm" and not configured_endpoints():
            raise NoEndpointError(NO_ENDPOINT)
        client = _client(options) if options["model"] else None
        codebook = _codebook(options["codebook"]) if options["codebook"] else builtin_codebook()
        choices = DetectorOptions(options["live"], options["trained"], codebook, client=client, check=options["check"])
        detector = load_detector(name, choices)
        self.counts: Counter[str] = Counter()
        self._introduce(detector.profile, [code.key for code in codebook.labels], client)
        for session, detection in detect_each(detector, ((each, each) for each in self._sessions(options)), client):
            self._print(session, detection)
        self.warn(
            ", ".join(f"{what}: {count:,}" for what, count in self.counts.items() if count or what == "findings")
            or "sessions: 0"
        )

    def _introduce(self, profile: DetectorProfile, codes: list[str], client: ModelClient | None) -> None:
        self.warn(
            f"Detector: {profile.name}, which {'sees' if profile.sees_later_turns else 'does not see'} later turns."
        )
        if client and not current_batch.get():
            self.warn(f"Sending the chats to {client.model} at {client.endpoint.address}.")
        # A model trained on another taxonomy answers for that one.
        expected = codes if set(codes) & {*profile.codes, *profile.not_covered} else []
        for code in dict.fromkeys([*expected, *profile.not_covered]):
            if code not in profile.codes:
                self.warn(f"Not covered: {code}. {profile.not_covered.get(code, '')}".strip())

    def _sessions(self, options: dict[str, Any]) -> Iterator[Session]:
        for chat in read_chats(*options["files"], format=options["format"]):
            if not isinstance(chat, Conversation):
                self.warn(f"Skipped {chat}")
                self.counts["skipped"] += 1
            elif options["split"]:
                yield from (chat.session(each.turns) for each in split_locally(chat.turns).sessions)
            else:
                yield chat.session()

    def _print(self, session: Session, detection: Detection) -> None:
        leads = (*detection.findings, *(detection.doubts if self._with_doubts else ()))
        for each in sorted(leads, key=lambda each: (each.turn, each.code)):
            place = {"conversation_id": session.conversation_id, "turn": each.turn, "smell": each.code}
            evidence = {
                "earlier_turn": each.earlier_turn,
                "quote": each.quote,
                "reason": each.reason,
                **step_fields(each),
            }
            self.stdout.write(json.dumps(place | evidence | {"score": round(each.score, 3)}, ensure_ascii=False))
        failures = {turn: reason for turn, reason in detection.failures.items() if reason != PENDING}
        for turn, reason in failures.items():
            self.warn(f"Unscored: turn {turn} of {session.conversation_id}. {reason}")
        self.counts.update(
            {
                "sessions": 1,
                "findings": len(detection.findings),
                "findings dropped for their evidence": detection.dropped,
                "turns not covered, since the detector does not read steps": len(detection.unread),
                "unscored turns": len(failures),
                "turns that wait for the batch": len(detection.failures) - len(failures),
                "turns judged without all earlier text": len(detection.shortened),
            }
        )


def _codebook(path: Path) -> Codebook:
    return read_codebook(file_content(path), path.name)


def _client(options: dict[str, Any]) -> ModelClient:
    endpoint, model = resolve_model(options["model"], configured_endpoints())
    return ModelClient(connect(endpoint), model, budget=Budget(**asdict(cap_from(options))))
