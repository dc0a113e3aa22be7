"""Static reads and model requests trust the certificates that the system does."""

import asyncio
import json
import ssl
import sys
import threading
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel

from otus.errors import OtusError
from otus.extract import fetch
from otus.planners.model.asking import Model
from otus.planners.model.choice import read_choice
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor
from otus.store.session import Usage

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves OpenSSL's system store")


class Greeting(BaseModel):
    ready: bool


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        reply = {"choices": [{"message": {"content": '{"ready": true}'}}]}
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_GET


@pytest.fixture
def company(tmp_path):
    """A server with a certificate of its own making, and the file that holds it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Company"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
        )
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "company.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    file.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}", file
        server.shutdown()
    fetch._tls.cache_clear()


async def read_page(url):
    fetch._tls.cache_clear()
    return (await fetch.fetch(url, lambda _: asyncio.sleep(0))).response.is_success


async def ask_model(url):
    choice = read_choice({"provider": "llama.cpp", "base_url": url})
    async with aclosing(Model(choice, Redactor())) as model:
        return (await model.ask(lambda _: Prompt("a", "b", "c"), Greeting, Usage())).ready


@pytest.mark.parametrize("request_to", [read_page, ask_model])
def test_a_certificate_is_trusted_once_the_system_has_it(company, request_to, monkeypatch):
    url, file = company
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    with pytest.raises(OtusError, match="CERTIFICATE_VERIFY_FAILED"):
        asyncio.run(request_to(url))
    monkeypatch.setattr(
        ssl.SSLContext, "set_default_verify_paths", lambda self: self.load_verify_locations(file)
    )
    monkeypatch.setattr(
        ssl, "get_default_verify_paths", lambda: ssl.DefaultVerifyPaths(*[file] * 6)
    )
    assert asyncio.run(request_to(url))
