"""The daemon's POST /rpc, as any HTTP client sees it."""

import httpx

from otus.daemon.endpoint import read_endpoint, read_owner_token


def message(method, params=None, request_id=1):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params or {}}


class HttpRpc(httpx.Client):
    def __init__(self, installed, *, owner=False, client="rpc"):
        installed.must("token")
        endpoint = read_endpoint(installed.home)
        token = read_owner_token(installed.home) if owner else endpoint.token
        headers = {"Authorization": f"Bearer {token}", "Otus-Client": client}
        super().__init__(base_url=endpoint.url, headers=headers, trust_env=False, timeout=60)

    def answer(self, method, /, **params):
        return self.post("/rpc", json=message(method, params)).json()

    def result(self, method, /, **params):
        answer = self.answer(method, **params)
        assert "result" in answer, answer
        return answer["result"]


def approve_for(installed, control):
    """As the owner, approve the one pending action on that control."""
    with HttpRpc(installed, owner=True) as owner:
        pending = owner.result("approvals.list")["approvals"]
        (approval,) = [each for each in pending if control in each["control"]]
        owner.result("approvals.approve", id=approval["id"])
