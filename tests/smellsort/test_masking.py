import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort.masking import find_secrets, mask

# Put together here, so that no scanner takes this file for a leak.
BODY = "a1B2c3D4e5" * 4


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("client = OpenAI({!r})", "sk-proj-" + BODY),
        ("用这个{}调用", "sk-" + BODY),
        ("git clone with {} please", "ghp_" + BODY),
        ("id {} here", "AKIA" + "Z7" * 8),
        ("?key={}&q=1", "AIza" + BODY),
        ("bot = TeleBot('123456789:AA{}')", BODY),
        ("cookie {}", f"eyJ{BODY}.{BODY}.{BODY}"),
        ("https://hooks.slack.com/services/{}", "T0/B0/" + BODY),
        ("postgres://app:{}@localhost:5432/db", "p@ss!w0rd"),
        ("curl -H 'Authorization: Bearer {}'", BODY),
        ("Authorization: Basic {}", "dXNlcjpwYXNzd29yZA=="),
        ('password = "{}"', "correct horse"),
        ('{{"api_key": "{}"}}', "9f8e7d6c5b4a"),
        ("config['SECRET_KEY'] = '{}'", "k3y-0f-the-app"),
        ("DB_PASSWORD={}\nDEBUG=1", "hunter22"),
        ("Server=db;Pwd={};Port=1", "S3cret!x"),
        ("aws_secret_access_key = {}", BODY[:20] + "/" + BODY[:19]),
        ("my password is {} ok", "hunter22"),
        ("write to {}.", "ann.lee+x@mail.example.org"),
        ("邮箱是{}谢谢", "li@qq.com"),
        ("<{}>", "jürgen@firma.de"),
    ],
)
def test_hides_the_secret_and_nothing_else(template, secret):
    assert mask(template.format(secret)) == template.format("*" * len(secret))


@pytest.mark.parametrize("ending", ["\nAb==\n-----END RSA PRIVATE KEY-----", ""])
def test_hides_a_private_key_even_when_it_is_cut_off(ending):
    text = f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n{BODY}{ending}\nWhy does it fail?"
    masked = mask(text)
    assert BODY[:8] not in masked
    assert "Ab==" not in masked
    assert masked.endswith("\nWhy does it fail?")
    assert masked.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "code",
    [
        "password = request.form['password1']",
        "password = form.password1.data",
        "token = sha256(data).hexdigest()",
        'token = "COMMA"',
        'api_key = "YOUR_API_KEY_HERE"',
        'input("Password: ") + str("x")',
        "max_token = 100000",
        "Use Bearer authentication here",
        "pip install sk-learn-is-not-the-real-name",
        "git@github.com:org/repo.git",
        "logo@2x.png and react@18.2.0",
        "@app.route('/')\n+@pytest.fixture",
        "y = x@w.transpose()",
        "postgres://user:${PASSWORD}@db/app and http://localhost:8000/a@b",
    ],
)
def test_leaves_ordinary_code_alone(code):
    assert mask(code) == code


def test_says_what_it_found():
    assert [secret.kind for secret in find_secrets("a@b.io, password='hunter2'")] == ["email", "credential"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(["a@b.io", "password='", "'", "\n", "sk-", BODY, "://u:", "@h", "😀", " "])).map("".join)
)
def test_offsets_hold(text):
    masked = mask(text)
    assert all(after in (before, "*") for before, after in zip(text, masked, strict=True))
    assert masked.count("\n") == text.count("\n")
