import json

from smellsort_site.demo.chats import demo_chats


def plain_chats():
    return [chat for chat in demo_chats() if not chat.conversation.turns[0].steps]


def write_openai_messages(path):
    """Writes the demo's chats without steps as a JSON Lines file that `import` reads."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for chat in (each.conversation for each in plain_chats()):
            messages = [
                {"role": role, "content": content}
                for turn in chat.turns
                for role, content in (("user", turn.prompt), ("assistant", turn.reply))
            ]
            print(json.dumps({"id": chat.id, "model": chat.model, "messages": messages}, ensure_ascii=False), file=file)
