"""The programming language of a fenced block."""

from smellsort.code_blocks import CodeBlock
from smellsort.languages.guess import NOT_CODE, guess_language

# Each language's own name, in lower case, is a tag too.
_OTHER_TAGS = {
    "ABAP": "", "Ada": "", "Apex": "", "AppleScript": "", "Assembly": "asm nasm masm x86asm mips arm riscv",
    "AutoHotkey": "ahk", "AWK": "", "Batch": "bat cmd dos", "C": "h", "C#": "cs csharp c-sharp razor cshtml",
    "C++": "cpp cxx cc hpp arduino ino cuda", "Clojure": "clj", "CMake": "", "COBOL": "", "CSS": "scss sass less",
    "Config": "ini toml conf cfg properties env dotenv nginx apache apacheconf gitignore", "Dart": "flutter",
    "DAX": "", "Dockerfile": "docker", "Elixir": "ex exs", "Erlang": "erl", "Excel": "", "F#": "fsharp",
    "Fortran": "f90", "GDScript": "gd", "GLSL": "hlsl shader shaderlab wgsl", "Go": "golang", "GraphQL": "gql",
    "Groovy": "gradle jenkinsfile", "Haskell": "hs", "HTML": "htm xhtml jinja jinja2 twig blade ejs erb jsp",
    "Java": "", "JavaScript": "js jsx mjs cjs node nodejs react vue svelte", "JSON": "jsonc json5 jsonl",
    "Julia": "jl", "Kotlin": "kt kts", "LaTeX": "tex", "Lisp": "elisp emacs-lisp scheme racket", "Lua": "luau",
    "Makefile": "make", "Mathematica": "wolfram", "MATLAB": "octave", "MQL": "mql4 mql5", "Nim": "", "Nix": "",
    "Objective-C": "objc objectivec", "OCaml": "ml", "Pascal": "delphi", "Perl": "pl", "PHP": "",
    "Pine Script": "pine pinescript", "PowerShell": "ps ps1 pwsh", "Prolog": "", "Protobuf": "proto",
    "Python": "py python2 python3 py3 pycon ipython", "R": "", "Regex": "regexp", "Ruby": "rb", "Rust": "rs",
    "SAS": "", "Scala": "", "Shell": "sh bash zsh fish console terminal shell-session", "Solidity": "sol",
    "SQL": "mysql postgres postgresql psql plpgsql plsql pgsql sqlite tsql t-sql", "Stata": "", "Swift": "",
    "Tcl": "", "Terraform": "hcl tf", "TypeScript": "ts tsx", "Verilog": "systemverilog", "VHDL": "", "Vim": "viml",
    "Visual Basic": "vb vba vbs vbnet vb.net vbscript basic", "XML": "xaml xsl xslt svg", "YAML": "yml", "Zig": "",
}  # fmt: skip
_LANGUAGE_OF_TAG = {tag: name for name, tags in _OTHER_TAGS.items() for tag in (name.lower(), *tags.split())}
_PROSE_TAGS = frozenset({"markdown", "md", "csv", "tsv", "math", "mermaid", "output", "log", "prompt"})


def tag_language(tag: str) -> str:
    """The language that a fence's tag names, as in `py`, `{r}` or `js:app.js`; `NOT_CODE` if it names none."""
    name = tag.lower().strip("{}.,").removeprefix("language-").partition(":")[0].partition("{")[0]
    return _LANGUAGE_OF_TAG.get(name) or _LANGUAGE_OF_TAG.get(name.rpartition(".")[2], NOT_CODE)


def block_language(block: CodeBlock) -> str:
    """A name such as `Python`, `OTHER` for code in no known language, or `NOT_CODE` for prose, tables and output."""
    if block.tag in _PROSE_TAGS:
        return NOT_CODE
    return tag_language(block.tag) or guess_language(block.code)
