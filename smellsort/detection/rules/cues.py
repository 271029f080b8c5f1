"""How people and models say things, in English, Chinese, Russian, Spanish, Portuguese, French, German, Italian,
Japanese and Korean, with a few in other languages. Each pattern is searched in lower-cased prose.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.MULTILINE)


FAILURE = _any(
    r"(?:n'?t|not|never|no longer) (?:\w+ )?(?:work|run|compil|help|fix|chang|show|display|correct|right\b|solv|load)",
    r"\bstill\b|same (?:error|issue|problem|result|thing)|wrong|incorrect|broken|fail(?:s|ed|ing)|crash|no luck",
    r"nothing (?:happen|chang|is |show)|try again|^no\b[,.! ]|^nope|(?:get|getting|got|gives?) (?:\w+ ){0,3}error",
    "不对|不行|不正确|还是|仍然|依然|依旧|报错|出错|错了|有错|有误|没有?用|无效|不起作用|没有?效果|失败",
    "没有?反应|有问题|不能运行|无法|不對|還是|報錯",
    r"не (?:работа|помог|получ|выход|вывод|запуска|компилир|то\b|так\b|верн|правильн)|неправильн|неверн|ошибк",
    r"вс[её] (?:ещ[её]|равно)|по-прежнему|опять|снова|ничего не",
    r"no (?:me )?(?:funciona|sirve|compila)|sigue |mismo error|incorrect[oa]|n[aã]o (?:est[aá] )?funcion|ainda ",
    r"mesmo erro|deu erro|(?:marche|fonctionne) (?:toujours )?pas|toujours (?:pas|l)|erreur",
    r"funktioniert (?:\w+ )?nicht",
    r"geht nicht|immer noch|falsch|fehler|non funziona|sbagliat|errore",
    "動かない|動きません|エラーが|できません|違います|うまくい|안 ?돼|안 ?됩|오류|에러|여전히",
    "çalışmıyor|hata |nie działa|błąd|tidak (?:bisa|berfungsi)|masih |không (?:chạy|được)|bị lỗi|لا يعمل|خطأ",
)
STILL = _any(
    r"still|same |again|还是|仍然|依然|вс[её] (?:ещ[её]|равно)|та же|опять|снова|sigue|mismo|ainda|toujours|immer noch"
)
# A whole message that says no more than that it failed.
BARE_FAILURE = re.compile(
    r"(?:(?:it|this|that|the|your|code|is|was|still|no|nope|but)(?:'?s)?\W+)*"
    r"(?:(?:does|did|is)?\W?(?:n'?t|not) (?:work(?:s|ing|ed)?|correct|right)|wrong|incorrect|broken|errors?)\W*"
    r"|(?:你|这个?|代码|写的|写得|还是|结果|运行)*(?:不对|不行|不正确|错了|有错误?|报错|有问题|没用|不能用)[了啊呀]?\W*"
    r"|(?:(?:код|это|вс[её]|равно|ещ[её]|опять)\W+)*(?:не работает|не ?правильно|не ?верно|не то|ошибка)\W*"
    r"|(?:no (?:me )?funciona|n[aã]o funcion(?:a|ou)|(?:[çc]a )?(?:ne )?(?:marche|fonctionne) pas|non funziona)\W*"
    r"|(?:(?:es |das )?(?:funktioniert|geht) nicht|動きません|動かない|안 ?돼요?|çalışmıyor|nie działa)\W*"
)
# What a tool prints, so it is searched in the whole prompt.
ERROR_OUTPUT = _any(
    r"error(?::| \w*\d|\[| in | at )|exception(?::| in )|traceback \(most|is not defined|cannot (?:read|find|resolve)",
    r"undefined (?:reference|variable|method)|not found|segmentation fault|panic(?::|ked)|has no attribute|denied",
)
CHANGE = _any(
    r"\b(?:fix|change|modify|update|add|make|instead|improve|correct|rewrite|optimi[sz]e|another|different"
    r"|other way)\b",
    "修改|改成|改为|改一下|修复|添加|增加|优化|换一|其他方|别的|重新|重写",
    r"исправ|измени|добав|передела|перепи|улучш|сделай|друг(?:ой|ие|им)|по-другому",
    r"corrig|cambi|modifi|agreg|añad|adicion|ajout|änder|korrigier|hinzu|aggiung|修正|変更|追加|수정|추가|변경",
)
# Requests whose right answer holds the earlier code again.
SHOW_AGAIN = _any(
    r"(?:full|whole|entire|complete|final|all(?: of)?(?: the)?) (?:\w+ )?(?:code|script|file|program|class"
    r"|version|example)",
    r"\b(?:repeat|resend|combine|merge|together|explain|comments?|translate|summari[sz]e|code ?block|markdown|indent)",
    r"(?:show|send|print|give|write) (?:\w+ ){0,3}again|(?:only|just) (?:\w+ ){0,3}code|in english|what does",
    r"step by step",
    "完整|全部代码|整合|合并|解释|注释|翻译|中文|再发|总结|什么意思|详细|полн(?:ый|остью)|весь код|целиком",
    "объясни|коммент|повтори|на русском",
    r"объедини|complet[oa]?\b|entier|expli[cq]|coment|vollständig|ganzen|erklär|kommentar|spiega|全体|説明",
    r"コメント|전체|설명|주석",
)
FULL_CODE = _any(
    r"(?:full|whole|entire|complete) (?:\w+ )?(?:code|script|file|program)s?",
    "完整的?代码|полный код|весь код|código completo|code complet|vollständigen code|codice completo|전체 코드",
)
CONTINUE = _any(
    r"^\W*(?:please )?(?:contin[uú]|go on|keep going|finish|继续|接着|продолж|дальше|допиши|weiter|続き|続け|계속)"
)
REVERT = _any(
    r"revert|\bundo\b|roll ?back|(?:go|change|switch|put|bring) (?:\w+ ){0,3}back|restore|as it was before",
    r"(?:use|keep|prefer|take|from) (?:the |your )?(?:previous|earlier|original|first|old|initial)\b",
    "恢复|还原|改回|回到|用(?:之前|原来)的|верни|откат|как было|vuelve|volt[ae] |revien|zurück|torna a",
    "元に戻|戻して|되돌",
)
# Requests after which less code, or other code, is what the user wanted.
REMOVAL = _any(
    r"\b(?:remov|delet|drop|rid of|without|simpl|short|minimal|only|instead|replac|refactor|rewrit|convert"
    r"|merg|combin)",
    r"\b(?:clean|split|separat|mov(?:e|ing)|renam|optimi[sz]|another|different|alternative|from scratch"
    r"|no need|no longer)",
    r"(?:n't|not|dont) (?:need|want|use)|take out",
    "删|去掉|去除|移除|不要|不需要|不用|简化|精简|只|改为|改成|换|重构|重写|合并|优化",
    r"убер|убра|удал|без |упрост|сократ|только|вместо|замен|перепи|передела|не нуж|оптимиз|друг",
    r"elimin|quit[ae]|\bsin |\bsem |solo |apenas|en vez|en lugar|supprim|enl[eè]v|\bsans |entfern|lösch|ohne |statt",
    "rimuov|senza |削除|消して|なしで|삭제|제거|없이",
)
INTERFACE_CHANGE = _any(
    r"param|argument|signature|\bpass|accept|\btakes?\b|\breturn|renam|refactor|参数|返回|传入|параметр",
    r"аргумент|возвращ",
    "parâmetro|parámetro|引数|매개변수|인자",
)
CLAIMS_FIX = _any(
    r"apolog|sorry|my mistake|you(?:'re| are) (?:right|correct)",
    r"(?:updated|corrected|modified|revised|fixed) (?:\w+ )?(?:code|version|script|example|function)",
    "抱歉|对不起|修改后|修正|更正|更新后|извин|прошу прощения|исправленн|обновл[её]нн",
    "disculp|lo siento|desculp|corregid|corrigid|désolé|excuse|corrigé|entschuldig|korrigiert|mi scuso",
    "申し訳|すみません|죄송|수정된",
)
ASKS_FOR_INPUT = _any(
    r"(?:please|could you|can you|need you to|if you (?:could|can)) (?:please |kindly )?(?:provide|share"
    r"|specify|clarify|paste|post|tell me|give me|show me)",
    r"(?:need|require|without) (?:\w+ ){0,2}(?:more|additional|further) (?:\w+ )?(?:information|context"
    r"|details?)|without (?:seeing|knowing)",
    r"(?:n't|not) (?:provided|included|specified|shared) (?:any|the|a|what|which|enough)\b",
    r"(?:did ?n'?o?t|forgot to) (?:include|provide|paste|attach)",
    r"[请請]您?提供|需要更多的?(?:信息|上下文|细节|详细)|(?:没有|未)(?:提供|给出)|提供更多的?(?:信息|上下文|细节|详细)",
    r"пожалуйста,? (?:предоставьте|укажите)|не (?:указали|предоставили)|уточните|больше информации",
    r"proporcion(?:a|es|ar|e) más|más (?:información|detalles|contexto)|mais (?:informações|detalhes)",
    r"plus d(?:'informations|e détails)",
    "(?:mehr|weitere) informationen|maggiori (?:informazioni|dettagli)|教えてください|情報が(?:必要|不足)",
    "제공해 ?주|알려 ?주",
)
ASSUMES = _any(
    r"assuming (?:that )?you|i(?:'ll| will)? assume|not (?:entirely )?(?:clear|sure) (?:what|which|how)",
    r"unclear|hard to (?:say|tell)",
    "假设你|假设您|不清楚|不确定|предполож|если я правильно|suponiendo|supondo|en supposant|angenommen",
)
POINTS_AT_CODE = _any(
    r"\b(?:this|the following|the above|below|attached) (?:code|script|function|program|query|error)\b",
    "这段代码|以下代码|下面的代码|上面的代码|这个错误|этот код|этом коде|следующий код|est[ea] código",
    "ce code|diese[nm] code",
    "questo codice|このコード|이 코드",
)
# Requests that leave the statements as they are.
COSMETIC = _any(
    r"comm?ent|explain|translat|format|indent|注释|解释|翻译|缩进|коммент|объясн|отступ|kommentar|コメント|주석"
)
ANNOUNCES_PASTES = _any(
    r"i(?:'ll| will| am going to|'m going to) (?:\w+ )?(?:send|give|paste|provide|share|show)",
    r"(?:each|every|next) (?:code|file|message|snippet)",
    "接下来|我会发|我将|я (?:буду|пришлю|отправлю|скину)|te (?:voy a|enviaré)|vou (?:te )?enviar|je vais",
)

# What a user says next after each smell.
COMPLAINTS = {
    "repetitive_response": _any(
        r"same (?:exact )?(?:code|thing|answer|as)|(?:n'?t|not) change|no (?:change|difference)",
        r"nothing (?:has )?changed|identical|repeating",
        "一样|没有?改|没有?变化|没有?区别|重复|тот же (?:самый )?код|то же самое|ничего не (?:измени|поменя)",
        "одно и то же",
        "mismo código|lo mismo|mesmo código|même code|(?:gleiche|selbe)n? code|stesso codice|同じ|똑같",
    ),
    "partial_functionality_breakdown": _any(
        r"you (?:\w+ )?(?:removed|deleted|dropped|broke|left out|forgot)|where (?:is|are|did)",
        r"is (?:gone|missing)|no longer|any ?more|disappear",
        "不见了|没有了|删了|删掉了|丢失|少了|пропал|исчез|ты (?:убрал|удалил)|перестал|ya no |desapareci",
        "disparu|verschwunden|消え|사라",
    ),
    "code_rollback": _any(
        r"\bagain\b|is back|back to|reverted|又|опять|снова|otra vez|de novo|à nouveau|wieder|また|다시"
    ),
    "signature_mismatch": _any(r"argument|parameter|not a function|not defined|参数|аргумент|引数"),
    **dict.fromkeys(
        ("must_do_omission", "must_not_violation"),
        _any(
            r"i (?:\w+ )?(?:said|told you|asked)|you forgot|我说了|我说过|说过了|я (?:же )?(?:просил|сказал|говорил)",
            "te dije|eu disse|j'ai dit|ich sagte|言った|했잖",
        ),
    ),
}
WITHDRAWAL = _any(
    r"(?:forget|ignore|disregard) (?:\w+ ){0,3}(?:said|instruction|rule|restriction|that\b|everything)",
    r"never ?mind|start over",
    "忘记之前|忽略之前|重新开始|забудь|olvida|esqueça|oublie|vergiss|dimentica|忘れて|잊어",
)
