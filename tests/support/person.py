"""The person at the tray, at the seam where its questions go."""


class Person:
    def __init__(self, answer):
        self.answer, self.questions = answer, []

    async def ask(self, question):
        self.questions.append(question)
        return await self.answer() if callable(self.answer) else self.answer
