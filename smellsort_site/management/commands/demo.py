from typing import Any

from smellsort_site.demo.study import NAME, add_demo
from workspace.command import SmellsortCommand


class Command(SmellsortCommand):
    help = "Adds a small finished study, with model-written chats and labels, as the project `demo`."

    def run(self, **options: Any) -> None:
        if add_demo():
            self.stdout.write(f"Added the project “{NAME}”. Its chats and labels are model-written.")
        else:
            self.stdout.write(f"There is a project named “{NAME}” already. It was left as it is.")
