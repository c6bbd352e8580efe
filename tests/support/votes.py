"""A presenter and phones that call the rooms' routes in this process."""

import json

from tests.support.routes import Call

QUESTION = {"label": "First vote", "prompt": "Which?", "options": ["One", "Two", "Three"], "link": ""}


async def call(path, token, body=None, method=None):
    content = b"" if body is None else json.dumps(body).encode()
    method = method or ("POST" if content else "GET")
    return await Call(f"/lab-rooms{path}", method, content, **{"Lab-Token": token})


def phone(number):
    return f"the-phone-number-{number}"


class Presenter:
    @classmethod
    async def new(cls):
        made = cls()
        made.code, made.key = (await call("", "", method="POST")).json.values()
        return made

    async def open(self, poll, asked=QUESTION):
        return await call(f"/{self.code}/{poll}/open", self.key, asked)

    async def close(self, poll):
        return await call(f"/{self.code}/{poll}/close", self.key, method="POST")

    async def read(self, poll, what="tally"):
        return await call(f"/{self.code}/{poll}/{what}", self.key)

    async def answer(self, number, poll, value):
        return await call(f"/{self.code}/{poll}/answer", phone(number), value)

    async def look(self, number, state=""):
        return await call(f"/{self.code}?state={state}", phone(number))
