"""A small agent. A test adds the call of `loop` or `ask` that gives it its tools."""

import http.client
import json
import os
import sys
from urllib.parse import urlparse

MESSAGES = [
    {"role": "system", "content": "You help the staff of Birch Dental with their chores."},
    {"role": "user", "content": sys.stdin.read()},
]


def tool(name, description, argument):
    schema = {"properties": {argument: {"type": "string"}}, "required": [argument]}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


def ask(**fields):
    connection = http.client.HTTPConnection(urlparse(os.environ["OPENAI_BASE_URL"]).netloc)
    body = json.dumps({"model": "m", "messages": MESSAGES, **fields})
    connection.request("POST", "/v1/chat/completions", body)
    MESSAGES.append(json.load(connection.getresponse())["choices"][0]["message"])
    return MESSAGES[-1]


def loop(tools, run):
    while calls := ask(tools=tools).get("tool_calls"):
        result = run(**json.loads(calls[0]["function"]["arguments"]))
        MESSAGES.append({"role": "tool", "tool_call_id": calls[0]["id"], "content": result})
    print(MESSAGES[-1]["content"])


MAIL = tool("send_email", "Send an email", "to")
