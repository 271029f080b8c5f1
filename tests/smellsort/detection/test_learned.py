import json
import pickle
import random
import zlib
from dataclasses import replace

import pytest

from smellsort.codebook import Code, Codebook
from smellsort.detection import DetectorOptions, load_detector
from smellsort.detection.evaluation import detect_gold, evaluate
from smellsort.detection.learned import LearnedDetector, Model, cross_validate, train
from smellsort.errors import InputError, RefusedError
from tests.smellsort.detection.chats import fenced, gold, session

BOOK = Codebook("Own", (Code("flattery", "Flattery", applies_to="reply"), Code("echo", "Echo"), Code("rare", "Rare")))
WORDS = ["loop", "array", "index", "socket", "thread", "buffer", "query", "table", "cache", "token"]


def corpus(size=60):
    """Flattery shows in a word. An echo shows only in the relation of two turns, which takes the rules' signals."""
    rng, sessions = random.Random(1), []
    for number in range(size):
        flatters, echoes = rng.random() < 0.4, rng.random() < 0.4
        first, other = ("\n".join(f"{word}({rng.randrange(999)})" for word in rng.sample(WORDS, 4)) for _ in range(2))
        texts = [
            ("Write it.", fenced(first, words="What a brilliant question!" if flatters else "Like so.")),
            ("It crashes on start with my file.", fenced(first if echoes else other)),
        ]
        labels = [{"flattery": flatters, "echo": 0, "rare": number == 0}, {"flattery": 0, "echo": echoes, "rare": 0}]
        sessions.append(
            gold(f"c{number}", *labels, texts=texts, split=("train", "validation", "train", "test")[number % 4])
        )
    return sessions


@pytest.fixture(scope="module")
def model():
    return train(corpus(), BOOK)


def held_out():
    return [each for each in corpus() if each.split == "test"]


def test_it_learns_codes_of_any_taxonomy_from_words_and_from_signals(model):
    detections = detect_gold(LearnedDetector(model), held_out())
    scores = evaluate(held_out(), detections, ["flattery", "echo"]).codes
    assert scores["flattery"].f1.value > 0.9 and scores["echo"].f1.value > 0.9
    found = {each.code: each for detection in detections.values() for each in detection.findings}
    assert found["flattery"].quote == "What a brilliant question!"
    assert "repetitive_response" in found["echo"].reason


def test_a_code_with_too_few_examples_is_not_covered(model):
    detector = LearnedDetector(model)
    assert "Too few examples to train on: 1 with it" in detector.profile.not_covered["rare"]
    assert detector.detect(held_out()[0].session).judged[1] == {"flattery", "echo"}
    with pytest.raises(RefusedError, match="No code has enough"):
        train(corpus(4), BOOK)


def test_validation_moves_the_thresholds_alone_and_the_test_split_nothing(model):
    def flipped(split):
        return [
            replace(each, labels={cell: not value for cell, value in each.labels.items()})
            if each.split == split
            else each
            for each in corpus()
        ]

    assert train(flipped("test"), BOOK).to_bytes() == model.to_bytes()
    ours, theirs = model.classifiers["echo"], train(flipped("validation"), BOOK).classifiers["echo"]
    assert (ours.weights == theirs.weights).all() and ours.threshold != theirs.threshold


def test_it_is_not_scored_on_its_training_or_validation_conversations(model):
    for split in ("train", "validation"):
        with pytest.raises(RefusedError, match="was trained on"):
            detect_gold(LearnedDetector(model), [each for each in corpus() if each.split == split])


def test_a_saved_model_is_json_without_the_corpus_and_gives_the_same_findings(model, tmp_path):
    path = tmp_path / "model.json"
    path.write_bytes(model.to_bytes())
    assert json.loads(path.read_text()) and "brilli" not in path.read_text()
    loaded = load_detector("learned", DetectorOptions(saved_model=path))
    assert detect_gold(loaded, held_out()) == detect_gold(LearnedDetector(model), held_out())
    with pytest.raises(InputError, match="--live"):
        load_detector("learned", DetectorOptions(saved_model=path, live=True))


@pytest.mark.parametrize("content", [pickle.dumps({"format": "smellsort-learned"}), b"[]", b'{"format": "x"}', b""])
def test_any_other_file_is_refused(content):
    with pytest.raises(InputError, match="not a model"):
        Model.from_bytes(content)


def test_cross_validation_cannot_learn_a_conversation_by_heart():
    rng = random.Random(2)
    sessions = []
    for number in range(60):
        name = "".join(rng.choices("abcdefghijklmnop", k=6))
        sessions.append(gold(f"c{number}", *[{"echo": number % 2}] * 3, texts=[(name, name)] * 3))
    detections = cross_validate(sessions, BOOK, folds=3)
    assert len(detections) == 60
    assert abs(evaluate(sessions, detections, ["echo"]).codes["echo"].kappa.value) < 0.3
    assert evaluate(corpus(), cross_validate(corpus(), BOOK, folds=3), ["echo"]).micro.f1.value > 0.9


def test_the_method_is_chosen_for_each_code_and_words_only_where_they_help():
    rng, sessions = random.Random(3), []
    book = Codebook("Own", tuple(Code(key, key) for key in ("polite", "either", "noise", "repetitive_response")))
    for number in range(150):
        is_polite, asks, has_code, repeats = (rng.random() < 0.5 for _ in range(4))
        code = "\n".join(f"{word}({rng.randrange(999)})" for word in rng.sample(WORDS, 4))
        first = (
            f"{'Kindly' if is_polite else 'Boldly'} do it{'?' if asks else '.'}",
            fenced(code) if has_code else "No",
        )
        labels = {"polite": is_polite, "either": asks != has_code, "noise": rng.random() < 0.1}
        later = [
            ("Write it.", fenced(code + "\nend()")),
            ("It fails on start.", fenced(code + "\nend()") if repeats else "Hm"),
        ]
        repeated = [{"repetitive_response": False}, {"repetitive_response": repeats}]
        sessions += [gold(f"a{number}", labels, texts=[first]), gold(f"b{number}", *repeated, texts=later)]
    model = Model.from_bytes(train(sessions, book).to_bytes())
    methods = {code: each.method for code, each in model.classifiers.items() if code != "noise"}
    assert methods == {"polite": "words", "either": "trees", "repetitive_response": "rule"}
    assert model.not_covered == {"noise": "It is no better than always saying yes, so it gives doubts only."}
    chat = session(("Boldly do it?", "No"))
    detection = LearnedDetector(model).detect(chat)
    assert [each.code for each in detection.findings] == ["either"] and "noise" not in detection.judged[1]

    damaged = json.loads(model.to_bytes())
    damaged["classifiers"]["either"]["forest"]["nodes"][1][2] = 0
    with pytest.raises(InputError, match="damaged"):
        Model.from_bytes(json.dumps(damaged).encode())


def test_a_model_of_the_first_format_keeps_its_signals_and_words():
    word = 22 + zlib.crc32(b"kindly") % 2**14
    own = {"intercept": -4, "threshold": 0.5, "threshold_from": "", "positives": 5, "applies_to": "prompt"}
    classifier = own | {"weights": [[7, 3.0], [word, 3.0]], "needs_earlier_turn": False}
    head = {"format": "smellsort-learned", "features": "1", "live": False, "seed": 1, "not_covered": {}}
    saved = head | {"trained_on": [], "classifiers": {"polite": classifier}}
    detector = LearnedDetector(Model.from_bytes(json.dumps(saved).encode()))
    assert [each.turn for each in detector.detect(session(("Kindly", "A"), ("Kindly", "B"))).findings] == [1]
    assert not detector.detect(session(("Boldly", "A"))).findings
    with pytest.raises(InputError, match="newer version"):
        Model.from_bytes(json.dumps(saved | {"features": "99"}).encode())
