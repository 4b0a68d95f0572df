"""An OpenAI-compatible server on loopback that answers as the scripted model does."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from conftest import prompt_name, sound_reply

DROP = object()


class ModelServer(ThreadingHTTPServer):
    """`intercept(number, body)` may block, or return what to fail with.

    That is a status, a message and perhaps headers; or bytes, as the body of a 200; or DROP.
    """

    request_queue_size = 64
    block_on_close = False

    def __init__(self, intercept=lambda number, body: None, latency=0.0, odds_of_yes=None, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.intercept, self.latency, self.odds_of_yes = intercept, latency, odds_of_yes
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies, self.paths, self.keys = [], [], set()
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def options(self):
        return "--base-url", self.url, "--model", "scripted"

    def handle_error(self, request, client_address):
        """Tests kill their clients on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def parse_request(self):
        self.server.paths.append(self.raw_requestline)
        return super().parse_request()

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.bodies.append(body)
            server.keys.add(self.headers["Authorization"])
            number = len(server.bodies)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        time.sleep(server.latency)
        failure = server.intercept(number, body)
        with server.lock:
            server.in_flight -= 1
        if failure is DROP:
            self.close_connection = True
        elif isinstance(failure, bytes):
            self._send(200, failure)
        elif failure:
            self._send(failure[0], {"error": {"message": failure[1]}}, *failure[2:])
        else:
            self._answer(body)

    def do_GET(self):
        self._send(200, {"object": "list", "data": []})

    def _answer(self, body):
        server = self.server
        messages = body["messages"]
        reply = sound_reply(prompt_name(messages[0]["content"]), messages[-1]["content"])
        message = {"role": "assistant", "content": json.dumps(reply)}
        usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
        usage["prompt_tokens_details"] = {"cached_tokens": 4}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        if body.get("logprobs") and server.odds_of_yes:
            yes = server.odds_of_yes(messages[-1]["content"])
            top = [{"token": "yes", "logprob": yes - 9}, {"token": "no", "logprob": -9}]
            choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
        self._send(200, {"id": "1", "model": body["model"], "choices": [choice], "usage": usage})

    def _send(self, status, payload, headers=None):
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
