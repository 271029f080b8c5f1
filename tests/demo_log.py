import json

from smellsort_site.demo.chats import demo_chats


def write_openai_messages(path):
    """Writes the demo's chats as a JSON Lines file that `import` reads."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for chat in (each.conversation for each in demo_chats()):
            messages = [
                {"role": role, "content": content}
                for turn in chat.turns
                for role, content in (("user", turn.prompt), ("assistant", turn.reply))
            ]
            print(json.dumps({"id": chat.id, "model": chat.model, "messages": messages}, ensure_ascii=False), file=file)
