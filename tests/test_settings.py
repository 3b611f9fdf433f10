from base64 import b64encode
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from tests.fake_github.world import signing_key
from tests.program import isolate
from tracetriage.domain.errors import UserError
from tracetriage.settings import Settings, load_settings, write_env_file


def pem(key, form=serialization.PrivateFormat.PKCS8):
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()


KEY = pem(signing_key(), serialization.PrivateFormat.TraditionalOpenSSL)
ESCAPED = KEY.replace("\n", "\\n")
PASTED = {
    "as it is": KEY,
    "CRLF": KEY.replace("\n", "\r\n"),
    "escaped": ESCAPED,
    "escaped twice": KEY.replace("\n", "\\\\n"),
    "escaped CRLF": KEY.replace("\n", "\\r\\n"),
    "breaks became spaces": KEY.replace("\n", " "),
    "breaks lost": KEY.replace("\n", ""),
    "indented": KEY.replace("\n", "\n    "),
    "quotes kept, as by docker --env-file": f'"{ESCAPED}"',
    "base64": b64encode(KEY.encode()).decode(),
    "PKCS 8": pem(signing_key()),
}


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


def load(text):
    Path(".env").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings()


def save_app(**values):
    Path("data").mkdir()
    write_env_file(Path("data/app.env"), {"app_id": "7", "private_key": KEY, "webhook_secret": "saved"} | values)


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_a_key_works_however_it_was_pasted(text):
    Path("key.pem").write_bytes(text.encode("utf-8-sig"))
    assert Settings(private_key=text).app_key() == KEY
    assert Settings(private_key_path="key.pem").app_key() == KEY


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "value",
    [KEY, f"\n{KEY}", f'"{KEY}"', f"'{KEY}'", ESCAPED, f'"{ESCAPED}"', f"'{ESCAPED}'"],
    ids=["bare", "next line", "quoted", "single-quoted", "escaped", "escaped, quoted", "escaped, single-quoted"],
)
def test_a_key_in_the_env_file(value, line_end):
    settings = load(f"APP_ID=7\nPRIVATE_KEY={value}\nPORT=81\n".replace("\n", line_end))
    assert (settings.app_credentials(), settings.port) == ((7, KEY), 81)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"private_key": "app.private-key.pem"}, "belongs in PRIVATE_KEY_PATH"),
        ({"private_key": "SHA256:abc="}, "fingerprint"),
        ({"private_key": KEY[:500]}, "cut off"),
        ({"private_key": pem(ed25519.Ed25519PrivateKey.generate())}, "whole .pem file"),
        ({"private_key": "ключ"}, "whole .pem file"),
        ({"private_key_path": KEY}, "use PRIVATE_KEY$"),
        ({"private_key_path": "absent.pem"}, "absent.pem: No such file"),
    ],
    ids=["file name", "fingerprint", "cut off", "not RSA", "words", "key as path", "no file"],
)
def test_what_is_no_key_is_named_and_not_shown(values, message):
    with pytest.raises(UserError, match=message) as error:
        Settings(**values).app_key()
    assert KEY.splitlines()[1] not in str(error.value)


def test_an_env_file_as_people_write_it(monkeypatch):
    monkeypatch.setenv("HOME", "/home/operator")
    settings = load(
        "\ufeff# the App\r\n\r\nexport APP_ID = 7 # from its page\r\nwebhook_secret='a#b ${c}'\r\nPORT=\r\n"
        "POLLING=Yes\r\nLOG_LEVEL=DEBUG\r\nDATA_DIR=~/bot\r\nPUBLIC_URL=HTTPS://Bot.Example.com/\r\nOTHER_TOOL=1"
    )
    assert (settings.app_id, settings.port, settings.polling, settings.log_level) == (7, 3000, True, "debug")
    assert settings.webhook_secret.get_secret_value() == "a#b ${c}"
    assert (settings.data_dir, settings.public_url) == (Path("/home/operator/bot"), "https://bot.example.com")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("APP_ID=7\n\n\nPORT: 81\n", "line 4: expected NAME=value"),
        ('APP_ID=7\nWEBHOOK_SECRET="open\n', "line 2"),
        ("WEBHOOK_SECRET=a\nb\n", "line 2"),
        ("APP_ID=Iv23liabc", "APP_ID: .*integer"),
        ("PUBLIC_URL=bot.example.com", "PUBLIC_URL: should be an address"),
    ],
)
def test_a_wrong_env_file_is_refused_with_its_place(text, message):
    with pytest.raises(UserError, match=message):
        load(text)


def test_the_environment_beats_the_env_file_which_beats_the_saved_app(monkeypatch):
    save_app(polling="true", port="1")
    monkeypatch.setenv("PORT", "3")
    settings = load("PORT=2\nPOLLING=false")
    assert (settings.port, settings.polling, settings.app_credentials()) == (3, False, (7, KEY))
    assert Path("data/app.env").stat().st_mode & 0o777 == 0o600


def test_a_new_key_file_replaces_the_saved_key():
    save_app(private_key="revoked")
    Path("new.pem").write_text(KEY)
    assert load("PRIVATE_KEY_PATH=new.pem").app_credentials() == (7, KEY)


def test_the_saved_secrets_never_serve_another_app():
    save_app()
    assert load("APP_ID=8").webhook_secret is None


@pytest.mark.parametrize("given", ["github_api_url", "github_server_url"])
@pytest.mark.parametrize(
    ("api", "server"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://git.example.com/api/v3", "https://git.example.com"),
        ("https://api.example.com/api/v3", "https://api.example.com"),
        ("https://api.example.ghe.com", "https://example.ghe.com"),
    ],
)
def test_one_base_url_implies_the_other(given, api, server):
    both = {"github_api_url": api, "github_server_url": server}
    assert Settings(**{given: both[given] + "/"}).model_dump(include=set(both)) == both
