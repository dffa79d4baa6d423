"""Usage: make_half_way.py BINARY FOLDER

Has a released binary play FOLDER/runs.json against a loopback server, and leaves its config, database and credentials
in FOLDER. A fixture that has been committed never changes: for a later release, copy runs.json and providers/ into a
new folder.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

# By the request's path and query, followed by its refresh token if it has one.
replies = {}


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(self.path)

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.answer(f"{self.path} {form['refresh_token'][0]}")

    def answer(self, key):
        reply = replies[key]
        body = json.dumps(reply["body"], ensure_ascii=False, separators=(",", ":")).encode()
        self.send_response(reply.get("status", 200))
        for name, value in {"Left": "99", "Reset": "3600", **reply.get("headers", {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def config(origin):
    def account(refresh_token):
        secrets = {"client_id": "app", "client_secret": "invented-secret", "refresh_token": refresh_token}
        return {"provider": "diary", "origin": origin, "vars": {"server": "diary.example"}, "secrets": secrets}

    accounts = {"wren": account("refresh-0"), "ivo": {**account("refresh-dead"), "streams": ["shelf"]}}
    return {"http": {"retries": 0, "concurrency": 1}, "accounts": accounts}


def main(binary, fixture):
    if (fixture / "social.db").exists():
        sys.exit(f"{fixture} has been made already, and must not change.")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        shutil.copytree(fixture / "providers", work / "providers")
        # The port is part of the stored keys of tokens and budgets, so the config is kept with them.
        origin = f"http://127.0.0.1:{server.server_port}"
        (work / "config.json").write_text(json.dumps(config(origin), indent=2) + "\n")
        for run in json.loads((fixture / "runs.json").read_text()):
            replies.update(run["replies"])
            command = [binary, "--config", work / "config.json", "sync", "--force", *run["only"]]
            if "max_requests" in run:
                command += ["--max-requests", str(run["max_requests"])]
            if subprocess.run(command).returncode not in (0, 3):
                sys.exit(f"This run failed: {run['description']}")
        if any(log.stat().st_size > 0 for log in work.glob("*-wal")):
            sys.exit("The binary left a write-ahead log, so its files are not whole without it.")
        for kept in ["config.json", "social.db", "social.credentials"]:
            shutil.copyfile(work / kept, fixture / kept)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
