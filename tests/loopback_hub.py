"""As much of the Hub's HTTP interface as a push, `from_pretrained` and `load_dataset` use, in memory."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from huggingface_hub import constants

USER, WRITE_TOKEN, READ_TOKEN = "owner", "hf_write", "hf_read"


@dataclass
class Repo:
    private: bool
    files: dict[str, bytes] = field(default_factory=dict)
    commits: int = 0

    @property
    def sha(self):
        return hashlib.sha1(b"".join(name.encode() + data for name, data in self.files.items())).hexdigest()


class LoopbackHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos: dict[str, Repo] = {}  # by "models/OWNER/NAME" or "datasets/OWNER/NAME"
        self.requests = self.downloads = self.sent = 0  # `sent` counts the bytes of ranges
        self.faults = lambda download: None  # by a download's number: a status, "cut" or "silence"
        self.fails_commits = False


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def _reply(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content_Length": len(body)}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def _handle(self):
        self.server.requests += 1
        path = unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        signed_in = self.token in (WRITE_TOKEN, READ_TOKEN)
        if path == "/api/whoami-v2":
            return self._reply(200, {"name": USER}) if signed_in else self._reply(401, {"error": "Invalid token"})
        if path == "/api/validate-yaml":
            return self._reply(200, {})
        if path == "/api/repos/create":
            return self._create(json.loads(self.body))
        match = re.fullmatch(r"(?:/api)?(?:/(models|datasets))?/([^/]+/[^/]+)/?([^/]*)/?([^/]*)/?(.*)", path)
        repo = match and self.server.repos.get(f"{match[1] or 'models'}/{match[2]}")
        if not repo or (repo.private and not signed_in):
            return self._reply(404, X_Error_Code="RepoNotFound")
        return self._serve(repo, match[2], match[3], match[5])

    do_GET = do_HEAD = do_POST = _handle

    def _may_write(self, repo_id):
        return self.token == WRITE_TOKEN and repo_id.startswith(f"{USER}/")

    def _create(self, request):
        repo_id = f"{request['organization']}/{request['name']}"
        if not self._may_write(repo_id):
            return self._reply(403, {"error": "You don't have the rights to create it"})
        key = f"{request['type']}s/{repo_id}"
        status = 409 if key in self.server.repos else 200
        self.server.repos.setdefault(key, Repo(request.get("visibility") == "private" or request.get("private", False)))
        return self._reply(status, {"url": f"{self.server.url}/{key.removeprefix('models/')}"})

    def _serve(self, repo, repo_id, action, name):
        if action in ("auth-check", "preupload", "commit") and not self._may_write(repo_id):
            return self._reply(403, {"error": "Forbidden"})
        if action == "preupload":
            files = json.loads(self.body)["files"]
            return self._reply(200, {"files": [{**f, "uploadMode": "regular", "shouldIgnore": False} for f in files]})
        if action == "commit":
            return self._commit(repo, repo_id)
        if action in ("tree", "paths-info"):
            return self._list(repo, name, parse_qs(self.body.decode()).get("paths"))
        if action == "resolve":
            return self._download(repo, name)
        siblings = [{"rfilename": file} for file in repo.files]
        return self._reply(200, {"id": repo_id, "sha": repo.sha, "private": repo.private, "siblings": siblings})

    def _commit(self, repo, repo_id):
        if self.server.fails_commits:
            return self._reply(507, {"error": "Out of storage"})
        for line in map(json.loads, self.body.splitlines()):
            if line["key"] == "file":
                repo.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
        repo.commits += 1
        return self._reply(200, {"commitOid": repo.sha, "commitUrl": f"{self.server.url}/{repo_id}/commit/{repo.sha}"})

    def _list(self, repo, folder, wanted):
        entries = {name: {"type": "file", "size": len(data)} for name, data in repo.files.items()}
        entries |= {name.partition("/")[0]: {"type": "directory"} for name in repo.files if "/" in name}
        if wanted is None:
            everything = not folder and "recursive=true" in self.path.lower()
            wanted = [name for name in entries if everything or name.rpartition("/")[0] == folder]
            if folder and not wanted:
                return self._reply(404, X_Error_Code="EntryNotFound")
        return self._reply(
            200, [{"path": name, "oid": repo.sha, **entries[name]} for name in wanted if name in entries]
        )

    def _download(self, repo, name):
        if name not in repo.files:
            return self._reply(404, X_Error_Code="EntryNotFound", X_Repo_Commit=repo.sha)
        self.server.downloads += 1
        if (fault := self.server.faults(self.server.downloads)) == "silence":
            return self.rfile.read()  # until the client hangs up
        if fault == "cut":
            return self.wfile.write(b"HTTP/1.0 206 Partial Content\r\nContent-Length: 9\r\n\r\nhalf")
        if fault:
            return self._reply(fault)
        data = repo.files[name]
        headers = {"ETag": f'"{hashlib.sha1(data).hexdigest()}"', "X_Repo_Commit": repo.sha}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, end = int(span[1]), min(int(span[2] or len(data)), len(data) - 1)
            self.server.sent += end + 1 - start
            return self._reply(206, data[start : end + 1], Content_Range=f"bytes {start}-{end}/{len(data)}", **headers)
        return self._reply(200, data, **headers)


def point_at(monkeypatch, url):
    """For this process, which has read its settings already, and for those that it starts."""
    monkeypatch.setenv("HF_ENDPOINT", url)
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
