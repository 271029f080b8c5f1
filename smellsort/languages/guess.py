"""A quick guess at whether untagged text is code, and in which language.

Pygments has a guesser too, but it takes tens of milliseconds and finds a language in any prose.
"""

import re

from smellsort.unfenced import code_lines

NOT_CODE = ""
OTHER = "Other"

_ENOUGH = 1500  # Characters. The start of a program tells its language.
_COMMANDS = (
    "sudo|apt|apt-get|yum|dnf|brew|pip3?|conda|npm|npx|yarn|git|docker|kubectl|curl|wget|cd|ls|mkdir|chmod|chown|"
    "systemctl|python3?|cargo|mvn|gcc|ssh|tar|grep|sed|awk|dotnet|composer|ffmpeg"
)

# How a line of each language starts. The earlier language wins a tie, so supersets come after their base.
_LINE_STARTS = {
    "Python": r"(?:async )?def \w+\(|class \w+(?:\(.*\))?:|import [\w.]+(?: as \w+|, .*)?$|from [\w.]+ import |"
    r"(?:el)?if .+:$|for [\w, ()]+ in .+:$|(?:try|else):$|except\b.*:$|with .+ as \w+:|print\(.*\)$|self\.\w+",
    "JavaScript": r"(?:const|let|var) [\w{\[][\w, {}\[\]$]* = |(?:async )?function\b[ \w]*\([^$]*$|console\.\w+\(|"
    r"document\.\w+|import .+ from ['\"]|export (?:default|const|function) |module\.exports",
    "TypeScript": r"(?:export )?(?:interface \w+ \{|type \w+ = )|(?:const|let) \w+: \w+|"
    r"\w+\??: (?:string|number|boolean)\b|.{0,80}\w: (?:string|number|boolean)[,)]",
    "Java": r"import [a-z]+\.[\w.*]+;|package [\w.]+;|System\.(?:out|err)\.|@Override|"
    r"(?:public|private|protected) (?:static |final )*(?:class |[\w<>\[\]]+ [a-z]\w*\()",
    "C#": r"using [A-Z][\w.]*;|namespace [A-Z][\w.]*|(?:Console|Debug)\.[A-Z]|foreach \(\w+ \w+ in |.{0,80}\{ get;|"
    r"(?:(?:public|private|protected|static|async) )+[\w<>\[\]]+ [A-Z]\w*\(",
    "C": r"#include ?[<\"][\w/]+\.h[>\"]|#define \w|(?:printf|scanf|free)\(|typedef struct|int main\(",
    "C++": r"#include ?<[\w/+]+>|using namespace |.{0,60}\bstd::[a-z]|c(?:out|in) ?[<>]{2}|template ?<|int main\(",
    "Go": r"package \w+$|func (?:\(.+\) )?\w+\(|[\w, ]+ := |fmt\.\w+\(|if err != nil",
    "Rust": r"(?:pub )?fn \w+[(<]|let mut |use \w+::|impl\b.*\{|println!|#\[derive",
    "PHP": r"<\?php|\$\w+(?:->\w+| = .*;$)|echo .*;$|(?:public |private )?function \w+\(.*\$",
    "Ruby": r"require ['\"]|puts |def \w+[?!]?$|.{1,60} do \|\w|attr_\w+ :",
    "Kotlin": r"(?:override |private |suspend )*fun \w+\(|val \w+(?::| =)|data class ",
    "Swift": r"import (?:UIKit|SwiftUI|Foundation)|guard let |func \w+\(.*\) -> |@State ",
    "Lua": r"local (?:function )?\w+ ?[=(]|if .+ then$",
    "R": r"[\w.$]+ <- |library\(\w+\)",
    "Visual Basic": r"Dim \w+ As |End (?:Sub|If|Function)$|(?:Private |Public )?Sub \w+\(",
    "SQL": r"(?:SELECT|INSERT INTO|UPDATE \w+ SET|DELETE FROM|WHERE|(?:GROUP|ORDER) BY|(?:\w+ )?JOIN) |"
    r"(?i:(?:create|alter|drop) (?:table|index|view|database) \S+ ?(?:[(;]|$|add|on|as))|"
    r"select .+ from \w+(?:;| where)",
    "HTML": r"<(?:!DOCTYPE|!doctype|/?(?:html|head|body|div|span|script|style|form|input|button|table|li|p|a|h\d))\b",
    "XML": r"<\?xml|</[A-Za-z][\w:.]*>$|<[\w:.]+>.*</[\w:.]+>$",
    "CSS": r"[.#][\w-]+[\w .#:>,-]*\{$|[a-z-]+: [^;:]+;$|@media ",
    "Shell": rf"#!/.*sh\b|(?:\$ )?(?:{_COMMANDS}) [-\w./~\"'$]+(?:$| [^.?]*$| .*[-/=])|export [A-Z_]+=|fi$|done$",
    "PowerShell": r"(?:\$\w+ = )?(?:Get|Set|New|Write|Remove|Invoke)-[A-Z]\w+",
    "Dockerfile": r"FROM [a-z][\w./-]*:\S|(?:RUN|COPY|WORKDIR|EXPOSE|CMD|ENTRYPOINT) ",
    "JSON": r"\"[^\"]+\": ?[\"\d\[{tfn]",
}
_SIGNS = {name: re.compile(rf"^[ \t]*(?:{start})", re.MULTILINE) for name, start in _LINE_STARTS.items()}


def guess_language(code: str) -> str:
    """A name such as `Python`, `OTHER` for code in no known language, or `NOT_CODE`."""
    lines = [line.rstrip() for line in code[:_ENOUGH].splitlines() if line.strip()]
    text = "\n".join(lines)
    votes = {name: len(sign.findall(text)) for name, sign in _SIGNS.items()}
    best = max(votes, key=votes.__getitem__)
    statements = code_lines(text)
    if not lines or (votes[best] + statements) * 4 < len(lines):
        return NOT_CODE
    if best == "JavaScript" and votes["TypeScript"]:
        return "TypeScript"
    return best if votes[best] else OTHER
