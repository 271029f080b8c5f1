"""Phrases and shapes that hint at what a turn does. None decides alone."""

import re

ERROR = re.compile(
    r"Traceback \(most|[a-z](?:Error|Exception)\b|(?:error|ERROR|Error|fatal|warning|panic)(?: ?\[?\w+\d\]?)?:|"
    r"\.[a-z]{1,5}[:(]\d|egmentation fault|undefined reference|npm ERR|is not defined|command not found"
)
CODE_IN_PROSE = re.compile(
    r"\(\)|->>?\s?['a-z]|::\w|[=!]=\s|&&|SELECT\b|WHERE\b|JOIN\b|NULL\b|INSERT\b|\(def(?:ine|un|n) |"
    r" --[a-z]{3,}[ =][a-z/]|\.(?:py|js|java|cpp|cs|php|sh|ts)\b"
)
INLINE_CODE = re.compile(r"`[^`\n]+`")
PROGRAMMERS_TOOL = re.compile(r"bash|shell|exec_command|patch|edit|grep|glob|^read$|^write$", re.IGNORECASE)

# The rest read lower-case text.
REVISION = re.compile(
    r"apolog|sorry (?:for|about)|(?:'re|’re| are) (?:\w+ )?(?:right|correct|welcome)|my mistake|in that case|"
    r"\b(?:updated|modified|revised|corrected|previous|instead|still)\b|"
    r"извин|прошу прощ|вы правы|исправлен|抱歉|对不起|修改后|申し訳|죄송|disculp|desculp|désolé|entschuldig"
)
NEW_TASK = re.compile(
    r"\W*(?:hi\b|hello|hey\b|(?:please |can you |could you )?(?:write|create|build|implement|generate) (?:me )?an? |"
    r"i(?: have|'m|’m| am) (?:an? |\w+ing )|how (?:to|do i|can i) |what is |you are an? |act as|"
    r"привет|напиши |как |你好|.{0,20}(?:写一个|如何))"
)
REFERENCE = re.compile(
    r"\b(?:it|this|that|these|those|above|previous|same|also|instead|again|"
    r"the (?:code|script|function|program|file|class|example))\b"
)
QUESTION = re.compile(r"\W*(?:how|what|why|is|are|explain|can i|write|create)\b")
CHANGE_OF_SUBJECT = re.compile(
    r"\W*(?:(?:ok|okay|now|thanks|an?|one)\W+){0,3}(?:(?:new|another|different|separate) (?:question|topic|task)|"
    r"unrelated|by the way|btw\b|(?:going |let.s go |let.s get )?back to|"
    r"кстати|другой вопрос|верн[её]мся|возвращаясь|另一个问题|换个|顺便|回到|ところで|別の質問|그런데|다른 질문|"
    r"otra pregunta|por cierto|volviendo|outra pergunta|voltando|autre question|au fait|revenons|"
    r"andere frage|übrigens|zurück zu)"
)
GREETING = re.compile(
    r"^\W*(?:hi|hello|hey|bonjour|salut|hola|olá|hallo|ciao|привет|здравствуй\w*)\b|^[你您]好|^こんにちは|^안녕|"
    r"\bhelp me\b|помо[гж]"
)
