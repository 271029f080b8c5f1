import pytest

from smellsort.errors import InputError
from smellsort.llm import BadKeyError, ModelClient, NoEndpointError, load_endpoints, resolve_model, user
from tests.scripted_model import ScriptedModel


def from_file(tmp_path, text, **environ):
    (tmp_path / "endpoints.toml").write_text(text)
    return load_endpoints(tmp_path / "endpoints.toml", environ)


def test_with_nothing_configured_there_is_no_client(tmp_path):
    with pytest.raises(NoEndpointError, match="OPENAI_BASE_URL"):
        ModelClient.connect("m", load_endpoints(tmp_path / "absent.toml", {"OPENAI_API_KEY": " "}))


def test_a_key_alone_means_openai():
    assert load_endpoints(None, {"OPENAI_API_KEY": "k"})["default"].address == "https://api.openai.com/v1"


def test_models_name_their_endpoint(tmp_path):
    text = '[lab]\nbase_url = "http://127.0.0.1:1/v1"\napi_key_env = "LAB"\n[default]\nconcurrency = 9'
    endpoints = from_file(tmp_path, text, LAB="lab-key", OPENAI_BASE_URL="http://127.0.0.1:2/v1")
    lab, model = resolve_model("org/name:7b@lab", endpoints)
    assert (lab.api_key, model) == ("lab-key", "org/name:7b")
    assert resolve_model("m", endpoints)[0].concurrency == 9
    with pytest.raises(InputError, match="default, lab"):
        resolve_model("m@labb", endpoints)


def test_one_endpoints_key_never_goes_to_another(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-endpoint")
    with ScriptedModel("ok") as server:
        endpoints = from_file(tmp_path, f'[default]\nbase_url = "{server.url}"', OPENAI_API_KEY="for-another-endpoint")
        ModelClient.connect("m", endpoints).chat([user("Hi")])
    assert "for-another-endpoint" not in str(server.requests[0].headers)


def test_what_is_shown_holds_no_key():
    environ = {"OPENAI_BASE_URL": "http://u:hidden@127.0.0.1:1/v1/?key=hidden", "OPENAI_API_KEY": "hidden"}
    endpoint = load_endpoints(None, environ)["default"]
    assert endpoint.address == "http://127.0.0.1:1/v1"
    assert "hidden" not in repr(endpoint)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a", "cannot be read"),
        ('base_url = "http://127.0.0.1"', "under an endpoint's name"),
        ('[a]\nbase_url = "localhost:8000"', "must look like"),
        ('[a]\nurl = "http://127.0.0.1"', "unknown setting, url"),
        ('[a]\nbase_url = "http://127.0.0.1"\nconcurrency = 0', "at least 1"),
    ],
)
def test_a_faulty_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        from_file(tmp_path, text)


def test_a_key_that_cannot_be_a_header_is_not_quoted():
    with pytest.raises(BadKeyError) as caught:
        load_endpoints(None, {"OPENAI_API_KEY": "first\nsecond"})
    assert "second" not in str(caught.value)
