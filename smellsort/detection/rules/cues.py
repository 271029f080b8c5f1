"""How people and models say things, in English, Chinese, Russian, Spanish, Portuguese, French, German, Italian,
Japanese and Korean, with a few in other languages. Each pattern is searched in lower-cased prose.
"""

import re

WORD_START = "(?<![a-zа-я](?=[a-zа-я]))"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.MULTILINE)


def _phrases(*patterns: str) -> re.Pattern[str]:
    """As `_any`, for patterns that never start within a word, which makes the search much faster."""
    return _any(f"{WORD_START}(?:{'|'.join(patterns)})")


FAILURE = _any(
    r"(?:n'?t|not|never|no longer) (?:\w+ )?(?:work|run|compil|help|fix|chang|show|display|correct|right\b|solv|load)",
    r"\bstill\b|same (?:error|issue|problem|result|thing)|wrong|incorrect|broken|fail(?:s|ed|ing)|crash|no luck",
    r"nothing (?:happen|chang|is |show)|(?:try|once) again|^no\b[,.! ]|^nope",
    r"(?:get|getting|got|gives?) (?:\w+ ){0,3}error",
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
# That it failed, and not how.
BARE_FAILURE = _any(
    r"(?:does|did|is|wo)? ?(?:n'?t|not) (?:work|run|correct|right\b)\w*|(?:wrong|incorrect|broken|\berrors?)\W*$",
    "不对|不行|不正确|错了|有错误?|有误|报错|出错|有问题|没用|不能用|不能运行|运行不了|不對|報錯",
    r"не работа\w+|не ?(?:правильн|верн)\w+|не то\b|ошибк[ау]\W*$",
    r"no (?:me )?(?:funciona|sirve)|n[aã]o (?:est[aá] )?funcion\w+|deu erro|(?:marche|fonctionne) pas|non funziona",
    r"(?:funktioniert|geht) nicht|動きません|動かない|안 ?돼요?|안 ?됩니다|çalışmıyor|nie działa|không chạy|لا يعمل",
)
FILLER = _any(
    r"\b(?:the|this|that|your|code|was|still|same|nope|but|again|there|got|get|getting|gives|have|has|please|fix)\b",
    r"[你这个了啊呀]|代码|写[的得]|还是|结果|运行|\b(?:код|это|вс[её]|равно|ещ[её]|опять|выда[её]т|код\w+|das|código)\b",
)
# How a reply opens when it was shown an error.
NAMES_ERROR = _phrases(
    r"\b(?:the|this|that) (?:\w+ )?(?:error|exception)\b(?! handl)",
    r"[这该此]个?(?:错误|报错|异常)|错误(?:提示|信息|消息)",
    r"ошибка|(?:el|este) error|(?:o|esse|este) erro\b|(?:l'|cette )erreur|(?:der|dieser) fehler|(?:l'|questo )errore",
    "このエラー|(?:오류|에러)는|lỗi này",
)
# What a tool prints, so it is searched in the whole prompt.
ERROR_OUTPUT = _any(
    r"error(?::| \w*\d|\[| in | at )|exception(?::| in )|traceback \(most|is not defined|cannot (?:read|find|resolve)",
    r"undefined (?:reference|variable|method)|not found|segmentation fault|panic(?::|ked)|has no attribute|denied",
)
CHANGE = _phrases(
    r"\b(?:fix|change|modify|update|add|make|instead|improve|correct|rewrite|optimi[sz]e|another|different"
    r"|other way)\b",
    "修改|改成|改为|改一下|修复|添加|增加|优化|换一|其他方|别的|重新|重写",
    r"исправ|измени|добав|передела|перепи|улучш|сделай|друг(?:ой|ие|им)|по-другому",
    r"corrig|cambi|modifi|agreg|añad|adicion|ajout|(?:ge|ver|ab)?änder|korrigier|hinzu|aggiung|修正|変更|追加|수정|추가|변경",
)
# Requests whose right answer holds the earlier code again.
SHOW_AGAIN = _phrases(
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
REVERT = _phrases(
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
APOLOGY = _phrases(
    r"apolog|sorry (?:for|about)|my mistake|misunderstanding|you(?:'re| are) (?:right|correct)",
    "抱歉|对不起|извин|прошу прощения",
    "disculp|lo siento|desculp|désolé|excuse|entschuldig|mi scuso|申し訳|すみません|죄송",
    "özür|przepraszam|xin lỗi|maaf|أعتذر|عذرخواه|پوزش",
)
CLAIMS_FIX = _phrases(
    APOLOGY.pattern,
    r"(?:updated|corrected|modified|revised|fixed) (?:\w+ )?(?:code|version|script|example|function)",
    "修改后|修正|更正|更新后|исправленн|обновл[её]нн|corregid|corrigid|corrigé|korrigiert|수정된",
)
ASKS_FOR_INPUT = _phrases(
    r"(?:please|could you|can you|need you to|if you (?:could|can)) (?:please |kindly )?(?:provide|share"
    r"|specify|clarify|describe|elaborate|paste|post|tell me|give me|show me)",
    r"(?:need|require|without) (?:\w+ ){0,2}(?:more|additional|further|specific) (?:\w+ )?(?:information|context"
    r"|details?)|without (?:seeing|knowing)|i(?:'d| would| will)? need to (?:see|know)",
    r"you(?: have|'ve| did)? ?(?:n't|not|forgot to) (?:provide|include|specif|share|paste|attach|mention)",
    r"(?:message|question|request|code) (?:\w+ ){0,3}(?:cut off|incomplete)",
    r"(?:can ?not|can't|unable to) (?:see|view|access|open) (?:\w+ ){0,2}(?:image|picture|screenshot|link|file|attach)",
    r"[请請][您你]?(?:提供|说明|描述)|我需要(?:更多|知道|了解)|[你您]并?(?:没有|未)(?:提供|给出|说明)|提供更多|缺[少乏]上下文",
    r"пожалуйста,? (?:предоставьте|укажите|опишите)|не (?:указали|предоставили)|уточните|больше информации",
    r"без (?:дополнительной|конкретной) информации|не могли бы вы",
    r"proporcion(?:a|es|ar|e|arme) más|(?:necesit\w+|sin) más (?:información|detalles|contexto)",
    r"(?:preciso de|forne\w+|sem) mais (?:informações|detalhes)|(?:besoin de|fournir|sans) plus d[e']",
    r"(?:pouvez|pourriez)-vous (?:me )?(?:préciser|fournir)|(?:benötige|brauche|ohne) (?:ich )?(?:mehr|weitere) info",
    "bisogno di (?:maggiori|più)|教えてください|情報が(?:必要|不足)|제공해 ?주|알려 ?주",
    "vui lòng cung cấp|mohon berikan",
)
OFFER = _any(
    r"(?:if (?:the (?:problem|issue|error)|you(?:'re| are)? (?:still|have|need|continue)|none of)"
    r"|如果(?:问题|以上|[您你]?[还仍有需])"
    r"|если (?:проблема|у вас)|si (?:el problema|tienes|necesitas)|se o problema|si le problème)[^.。\n]*"
)
ASSUMES = _phrases(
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
POINTS_AT_PICTURE = _any(
    r"(?:diagram|figure|picture|screenshot) (?:below|above)|attached (?:file|image|picture|screenshot)",
    "如图所示|[下上]图(?:所示|中)|附件中|на (?:рисунке|скриншоте)|imagen adjunta|imagem anexa",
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

# The user has said it before.
REMINDER = _phrases(
    r"\bi (?:\w+ )?(?:said|told you|asked (?:you|for)|mentioned)|you forgot|once again|remember(?:,| that| i)",
    "我(?:都|已经|之前|前面)?说[了过]|不是说|я (?:же |уже )?(?:просил|сказал|говорил|писал)|ты забыл",
    "te (?:dije|pedí)|eu (?:disse|pedi)|j'ai dit|je t'ai (?:dit|demandé)|ich sagte|ti ho detto|言った|했잖",
)
PROHIBITION = _any(
    r"(?:n'?t|not to|never) (?:use|want|add|change)|\b(?:avoid|stop|without)\b|(?:said|you) no\b|不要|不用|不能|别",
    r"\bбез\b|не (?:использ|надо|нужн)|\b(?:sin|sem|sans|ohne|senza)\b|no uses|não use|使わな|말라",
)
# Something that was there has gone.
LOSS = _any(
    r"you (?:\w+ )?(?:removed|deleted|dropped|broke|left out|took out|got rid)|why did you (?:remove|delete)",
    r"(?:is|are) gone|no longer|(?:n'?t|not) (?:\w+ ){1,3}any ?more|stopped working|disappear|worked before",
    "不见了|消失了|[你怎么]+把?.{0,12}(?:删|去掉)了|пропал|исчез|ты (?:убрал|удалил)|перестал|больше не работа",
    "ya no |desaparec|dej[oó] de funcionar|parou de|disparu|(?:marche|fonctionne) plus|verschwunden|消えま|사라[졌져]",
)
# What a user says next after each smell.
COMPLAINTS = {
    "repetitive_response": _any(
        r"(?:'?s|is|are|me|exact|exactly|literally|just) (?:the )?same (?:exact )?(?:code|thing|answer|as)",
        r"(?:n'?t|not) change any|no (?:change|difference)|nothing (?:has )?changed|identical|repeating",
        "一样|没有?改|没有?变化|没有?区别|重复|тот же (?:самый )?код|то же самое|ничего не (?:измени|поменя)",
        "одно и то же",
        "mismo código|lo mismo|mesmo código|même code|(?:gleiche|selbe)n? code|stesso codice|同じ|똑같",
    ),
    "partial_functionality_breakdown": LOSS,
    "code_rollback": _any(
        r"\bagain\b|is back|back to|reverted|又|опять|снова|otra vez|de novo|à nouveau|wieder|また|다시"
    ),
    "signature_mismatch": _any(r"argument|parameter|not a function|not defined|参数|аргумент|引数"),
    "must_do_omission": REMINDER,
    "must_not_violation": REMINDER,
}
WITHDRAWAL = _phrases(
    r"(?:forget|ignore|disregard) (?:\w+ ){0,3}(?:said|instruction|rule|restriction|that\b|everything)",
    r"never ?mind|start over",
    "忘记之前|忽略之前|重新开始|забудь|olvida|esqueça|oublie|vergiss|dimentica|忘れて|잊어",
)
