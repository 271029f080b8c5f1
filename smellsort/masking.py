"""Hides credentials and e-mail addresses in text that is about to leave the machine.

Masked text keeps its length and its line ends, so an offset into it is an offset into the original. Each pattern
starts only at the edge of a word or at a fixed prefix, and none backtracks far, so the time is linear in the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

MASK = "*"
Kind = Literal["credential", "email"]

_VENDOR_TOKEN = re.compile(
    r"""(?=[adeghnprswxyAGMNOS])(?<![A-Za-z0-9_-])(?P<secret>
        sk-(?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}+          # OpenAI, Anthropic and their like
      | [sr]k_(?:live|test)_\w{16,}+ | whsec_\w{20,}+   # Stripe
      | gh[pousr]_\w{30,}+ | github_pat_\w{30,}+ | glpat-[\w-]{20,}+
      | (?:AKIA|ASIA)[0-9A-Z]{16}\b                     # AWS
      | AIza[\w-]{30,}+ | ya29\.[\w.-]{20,}+ | GOCSPX-[\w-]{20,}+
      | (?:xox[abeprs]|xapp)-[\w-]{10,}+                # Slack
      | (?:hf|npm|gsk|r8|shpat|dop_v1)_[A-Za-z0-9]{30,}+ | pypi-AgE[\w-]{30,}+
      | SG\.[\w-]{16,}+\.[\w-]{16,}+                    # SendGrid
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+              # JSON web tokens
      | [MNO][\w-]{22,27}+\.[\w-]{6}\.[\w-]{27,}+       # Discord bots
    )""",
    re.VERBOSE | re.ASCII,
)
_TELEGRAM_TOKEN = re.compile(r":AA(?<=\d{8}:AA)(?P<secret>[\w-]{30,}+)", re.ASCII)
_WEBHOOK = re.compile(r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,}+)")
# A pasted key is often cut off before its last line, so the body ends where its alphabet does. In an agent's steps,
# its lines begin with a diff's sign or a line number.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?P<secret>(?:[\s\"',]|\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{0,200}+"
    r"|(?<=\n)(?:-(?!----END)|\+(?=\s|-----END))|\d{1,6}+(?:[→\t|]|: | \|)|[A-Za-z0-9+/=]{16,}+"
    r"|[A-Za-z0-9+/=]{1,15}+(?=(?:[\s\d→|:+]|\\[nr]){0,30}+(?:=|-?-----END)))++)"
)
_URL_PASSWORD = re.compile(r"://[^\s:/@]{0,100}+:(?P<secret>[^\s/\"'<>{}]{1,200})@(?=[\w\[])")
_AUTHORIZATION = re.compile(
    r"(?:Bearer|uthorization[\"']?[:=,] ?[\"']?(?:Basic|Token|Bot)) (?![a-z]*+[^\w=-])(?P<secret>[\w.~+/-]{12,}+=*+)",
    re.ASCII,
)
_NAME = (
    r"(?=[alpstп密])(?:(?P<password>pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass)|пароль|密码)"
    r"|secret|token|(?:api|access|secret|private|account|auth|app|license)[_ -]?(?:key|hash))"
)
# A pattern that starts with a fixed word is found many times faster, so these rule most texts out.
_ASSIGNMENT_HINTS = {
    word: re.compile(word + r"(?:word|wd|phrase)?[\"'\]]{0,2}+[ \t]{0,20}+(?:[:=：]|is)")
    for word in ("pass", "pwd", "пароль", "密码", "secret", "token", "key", "hash")
}
# Plain text that each match of the pattern holds.
_SIGNS = {
    ":AA": _TELEGRAM_TOKEN,
    ".com/": _WEBHOOK,
    "-----BEGIN ": _PRIVATE_KEY,
    "@": _URL_PASSWORD,
    "Bearer": _AUTHORIZATION,
    "uthorization": _AUTHORIZATION,
}
_DOMAIN_HINT = re.compile(r"@[A-Za-z0-9-]{1,63}+\.")
# The characters of vendors' tokens become `a`, and the shortest token has fifteen.
_TOKEN_SHAPE = bytes(97 if chr(code).isalnum() or chr(code) in "_.-" else 32 for code in range(256))
_SHORTEST_TOKEN = b"a" * 15
_ASSIGNMENT = re.compile(
    _NAME + r"[\"'\]]{0,2}+(?:: ?str)?[ \t]{0,20}+(?::=|=>|[:=：]|(?<= )is:? )[ \t]{0,20}+"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\"'`\n]{4,500}+)(?P=quote)(?!\w)"
    r"|(?P<bare>[!#-%(-+\--:=?-_a-~]{6,500}+))",
    re.IGNORECASE,
)
_EMAIL = re.compile(
    r"(?<![\w.%+-])(?P<secret>[\w.%+-]++@(?:[A-Za-z0-9-]{1,63}+\.){1,8}(?P<ending>[A-Za-z]{2,24}+))(?![\w(])",
    re.ASCII,
)
_ACCENTED_NAME = re.compile(r"[A-Za-z0-9._%+À-ɏ-]{0,64}")
_FILE_ENDINGS = frozenset({"png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "json", "service", "html"})
_PLACEHOLDER = re.compile(
    r"^[<{$%\[]|^(.)\1*$|your|_here|example|placeholder|\.\.\.|^(?:password|secret|token|string|none|null)$", re.I
)
_EXPRESSION = re.compile(r"[A-Za-z_][\w.]*[(\[]|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+\W*$")
# The dashed form is how Claude Code names a project's folder.
_HOME_FOLDER = re.compile(
    r"(?:(?<![\w.])/(?:Users|home)/|[A-Za-z]:[\\/]{1,4}Users[\\/]{1,4}|/mnt/[a-z]/Users/)(?P<name>[\w.-]{1,64}+)"
    r"|(?<![\w])-(?:Users|home)-(?P<dashed>[\w.]{1,64}+)"
)
_HIDDEN = re.compile(r"[^\r\n]")


@dataclass(frozen=True, slots=True, order=True)
class Secret:
    start: int
    end: int
    kind: Kind


def mask(text: str) -> str:
    """The text with each character of a credential or an e-mail address replaced by an asterisk."""
    pieces, position = [], 0
    for secret in find_secrets(text):
        pieces += [text[position : secret.start], _HIDDEN.sub(MASK, text[secret.start : secret.end])]
        position = secret.end
    return "".join([*pieces, text[position:]])


def mask_home_folders(text: str) -> str:
    """The text with asterisks for the user's name in each path into a home folder."""

    def masked(path: re.Match[str]) -> str:
        name = path["name"] or path["dashed"]
        return path[0].removesuffix(name) + MASK * len(name)

    return _HOME_FOLDER.sub(masked, text)


def find_secrets(text: str) -> list[Secret]:
    """What `mask` hides, in order and without overlaps."""
    merged: list[Secret] = []
    for secret in sorted([*_vendor_tokens(text), *_credentials(text), *_assigned(text), *_addresses(text)]):
        if merged and secret.start < merged[-1].end:
            merged[-1] = Secret(merged[-1].start, max(merged[-1].end, secret.end), merged[-1].kind)
        else:
            merged.append(secret)
    return merged


def _vendor_tokens(text: str) -> Iterator[Secret]:
    """The pattern is slow, so it reads only the words that are long enough."""
    shape, end = text.encode("ascii", "replace").translate(_TOKEN_SHAPE) + b" ", 0
    while (start := shape.find(_SHORTEST_TOKEN, end)) >= 0:
        end = shape.index(b" ", start)
        yield from (Secret(*match.span("secret"), "credential") for match in _VENDOR_TOKEN.finditer(text, start, end))


def _credentials(text: str) -> Iterator[Secret]:
    for pattern in {pattern for sign, pattern in _SIGNS.items() if sign in text}:
        for match in pattern.finditer(text):
            value = match["secret"]
            is_placeholder = pattern in (_URL_PASSWORD, _AUTHORIZATION) and _PLACEHOLDER.search(value)
            if value.strip() and not is_placeholder:
                yield Secret(*match.span("secret"), "credential")


def _assigned(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    if not any(word in lowered and hint.search(lowered) for word, hint in _ASSIGNMENT_HINTS.items()):
        return
    for match in _ASSIGNMENT.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        if _is_literal_secret(match[group], is_quoted=group == "quoted", is_password=bool(match["password"])):
            yield Secret(*match.span(group), "credential")


def _is_literal_secret(value: str, *, is_quoted: bool, is_password: bool) -> bool:
    """Tells `password = "hunter2"` from `password = read_password()` and `token = "COMMA"`, which are only code."""
    if _PLACEHOLDER.search(value) or value != value.strip():
        return False
    has_digit = any(character.isdigit() for character in value)
    if is_quoted:
        return is_password or (" " not in value and len(value) >= (8 if has_digit else 20))
    return has_digit and not _EXPRESSION.match(value) and (is_password or len(value) >= 12)


def _addresses(text: str) -> Iterator[Secret]:
    if "@" not in text or not _DOMAIN_HINT.search(text):
        return
    for match in _EMAIL.finditer(text):
        if match["ending"].lower() not in _FILE_ENDINGS and not match["secret"].startswith(("git@", "+@", "-@")):
            yield Secret(_name_start(text, match.start()), match.end(), "email")


def _name_start(text: str, start: int) -> int:
    """The pattern reads ASCII, so that it stops at Chinese without spaces. This takes in a name such as `jürgen`."""
    before = _ACCENTED_NAME.match(text[max(0, start - 64) : start][::-1])
    return start - (before.end() if before else 0)
