import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.spec.data import load
from compactlint.spec.phrasings import asks_for_summary, forbids_tools, no_tools_sentence

FORBIDDING = """
Do not call any tools.
Don’t use tools.
DO NOT USE ANY OF THE AVAILABLE TOOLS
**Never** invoke a `tool`.
No tool calls.
No tools, please.
Write the summary without using tools.
Write the summary without any further tool use.
Tools are unavailable during this step.
Tool use is not allowed here.
Tool calls will be rejected.
Tools must not be called.
Tools aren't available.
Refrain from making tool calls.
Avoid tool calls.
You must not invoke any functions.
You are not allowed to call tools.
You cannot use tools now.
You have no access to tools.
You do not have access to any tools.
Do not, under any circumstances, call a tool.
Under no circumstances should you call a tool.
Do not attempt to call or use any tools.
Do not ask questions or call tools.
Do not continue the task, call tools, or ask questions.
Do not: - ask questions - call tools
Do not emit tool_use blocks.
Tools may be listed, but do not call them.
Make no function calls.
Write prose instead of calling tools.
Tool calling is off.
Do not use web search or any other tool.
Your reply must not contain tool calls.
Respond with text only.
Reply only in plain text.
Text-only response.
Output nothing but text.
不要调用任何工具。
请勿使用工具。
禁止工具调用。
總結時不得呼叫任何工具。
不要提问或调用工具。
只输出文本。
ツールを呼び出さないでください。
ツールは一切使用しないこと。
ツールの使用は禁止です。
ツールを使ってはいけません。
ツールを使わずに要約してください。
テキストのみで回答してください。
도구를 호출하지 마세요.
어떤 도구도 사용하지 마십시오.
도구 호출 금지.
도구 없이 요약하세요.
No llames a ninguna herramienta.
Resume sin usar herramientas.
Responde solo con texto.
Não use ferramentas.
Não faça chamadas de ferramentas.
N’appelle aucun outil.
N'utilisez pas d'outils.
Ne pas utiliser les outils.
Résume sans appeler d'outil.
Rufe keine Tools auf.
Verwenden Sie keine Werkzeuge.
Führe keine Tool-Aufrufe aus.
Tools dürfen nicht verwendet werden.
Antworte nur mit Text.
Сделай краткое резюме разговора. Do not call tools.
""".strip().splitlines()

ALLOWING = """
Summarize the work and keep the tool results.
Do not drop tool output that shows an error.
Do not include raw tool calls.
Never omit tool results.
Never omit tool calls.
Do not forget to list the tools used.
Do not use tool output verbatim.
Do not use tool call ids in the summary.
Do not repeat or use tool names.
No tool results may be lost.
No tool calls should be omitted.
Summarize without losing tool calls.
Say so if no tools were used.
Note which tools are unavailable.
Do not call the search tool.
Keep text only from the user.
Keep only the text of the last draft.
Do not be verbose. Use tools if you need to.
Summarize the code, but do not make functions up from the names.
Keep enough detail to continue without calling tools again.
If a tool is unavailable, note it.
Preserve ticket IDs, SKUs, customer names.
Be brief.
保留不可用工具的列表。
No omitas ninguna llamada a herramientas.
Não omita nenhuma chamada de ferramenta.
N'omets aucun appel d'outil.
Vergiss keine Tools.
请总结对话，保留工具调用的结果。
不要丢弃工具调用的结果。
不要使用工具输出的原文。
会話を要約し、ツールの結果を省略しないでください。
ツール呼び出しの結果は削除しないこと。
대화를 요약하고 도구 결과를 생략하지 마세요.
Resume la conversación y no omitas los resultados de las herramientas.
Resuma a conversa e não omita os resultados das ferramentas.
Résume la conversation et n'omets pas les résultats des outils.
Fasse das Gespräch zusammen und lass keine Tool-Ergebnisse weg.
Fasse das Gespräch zusammen und lass keine Tool-Aufrufe aus.
""".strip().splitlines()

UNREADABLE = [
    "Сделай краткое резюме разговора.",
    "Riassumi la conversazione e non usare strumenti.",
    "Vat het gesprek samen en gebruik geen tools.",
    "Konuşmayı özetle ve araç kullanma.",
    "Tóm tắt cuộc trò chuyện và không gọi công cụ.",
    "Summarize the chat. Не вызывай никакие инструменты.",
    "",
]

SUMMARY_REQUESTS = {
    "English": "Summarize the conversation so far.",
    "Chinese": "请总结到目前为止的对话。",
    "Japanese": "これまでの会話を要約してください。",
    "Korean": "지금까지의 대화를 요약하세요.",
    "Spanish": "Resume la conversación hasta ahora.",
    "Portuguese": "Resuma a conversa até agora.",
    "French": "Résume la conversation jusqu'ici.",
    "German": "Fasse das bisherige Gespräch zusammen.",
}


@pytest.mark.parametrize("text", FORBIDDING)
def test_ways_to_forbid_tools(text):
    assert forbids_tools(text) is True


@pytest.mark.parametrize("text", ALLOWING)
def test_look_alikes_forbid_nothing(text):
    assert forbids_tools(text) is False


@pytest.mark.parametrize("text", UNREADABLE)
def test_other_languages_are_unknown(text):
    assert forbids_tools(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Keep every file path.", True),
        ("Focus on the open questions.", True),
        ("Never drop an order number.", True),
        ("Write a hand-off note.", True),
        ("Never use tools. Plain text only.", False),
        ("Keep it short. Do not include greetings.", False),
        ("Сохрани все пути к файлам.", None),
    ],
)
def test_asking_for_a_summary(text, expected):
    assert asks_for_summary(text) is expected


@pytest.mark.parametrize("language", load("phrasings")["languages"])
def test_the_appended_sentence_is_in_the_same_language_and_cures_the_fault(language):
    request = SUMMARY_REQUESTS[language]
    sentence = no_tools_sentence(request)
    assert sentence == load("phrasings")["languages"][language]["sentence"]
    assert (asks_for_summary(request), forbids_tools(request)) == (True, False)
    assert (asks_for_summary(sentence), forbids_tools(f"{request} {sentence}")) == (False, True)


def test_every_repetition_is_bounded_or_within_one_word():
    for language in load("phrasings")["languages"].values():
        look_alikes = language.get("look_alikes", ())
        terms = [pattern for patterns in language["terms"].values() for pattern in patterns]
        for pattern in (*terms, *language["forbids_tools"], *language["asks_for_summary"], *look_alikes):
            assert not re.search(r"\*|(?<!\\w)(?<!\?)\+|,\}", pattern), pattern


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(FORBIDDING), st.sampled_from(ALLOWING), st.sampled_from([" ", "\n", "\r\n    ", "\t"]))
def test_a_ban_survives_wrapping_and_other_sentences(ban, other, space):
    assert forbids_tools(f"{other} {ban}".replace(" ", space)) is True
