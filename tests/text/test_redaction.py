"""What is left of a stranger's message, and what counts as a credential in any text."""

import pytest

from tracetriage.domain.reason import Reason
from tracetriage.text.masking import holds_credential, masked
from tracetriage.text.quoting import code, error_line, plain, reasons_text
from tracetriage.text.redaction import common_words, redacted

# Each has a place for a secret, which may look like any word.
MESSAGES = [
    "404 for url: https://chat.example.com/hooks/{}/send",
    "GET /v2/weather?city=Oslo&appid={} returned 401",
    "Max retries exceeded with url: /bot{}/getMe (Caused by a timeout)",
    "dial chat.example.com/hooks/{} failed",
    "Command '['pg_dump', '-W{}', 'shop']' returned non-zero exit status 1.",
    "Command 'redis-cli auth {}' died",
    "Command failed: mysql -uroot -p{} shop",
    "Command failed: curl -u ann:{} https://example.com",
    "Command failed: htpasswd -b users ann {}",
    "sshpass -p {} ssh build failed",
    "deploy --vault {} exited",
    "cannot start with SMTP_LOGIN={}",
    "Server=db;Uid=sa;Pwd={};",
    "bad setting: licence = {}",
    "Invalid header value b'{}\\n'",
    "rejected X-Service-Key: {}",
    "Cookie: sid={}; theme=dark",
    "Authorization: Basic {}",
    "the password for ann is {} and it was refused",
    "invalid literal for int() with base 10: '{}'",
    'invalid input syntax for type uuid: "{}"',
    'For input string: "two {}',
    "could not parse `{}`",
    "Key (code)=({}) already exists.",
    "unexpected body {{'otp': '{}'}}",
    "no such tenant: {}",
    "cannot reach ann:{}@db:5432",
    "cannot open C:\\Users\\Ann {}\\notes.txt",
    "connect(host=db, licence={})",
    "Zugangscode {} wurde nicht angenommen",
    "valeur « {} » refusée",
    "неверный ключ {} в настройках",
    "認証に失敗しました：「{}」",
    "令牌{}已过期",
    "{}",
    "{}: No such file or directory",
]


@pytest.mark.parametrize(
    "secret", ["plumtree", "Winter2031", "c0rr3ct-h0r5e!", "вишня", "樱桃树", "κεράσι", "7319", "%$^*~"]
)
@pytest.mark.parametrize("message", MESSAGES)
def test_an_uncommon_word_is_left_out_wherever_it_stands(message, secret):
    assert secret[:6] not in redacted(message.format(secret)) + common_words(message.format(secret))


@pytest.mark.parametrize(
    "message",
    [
        "could not connect with window table green",
        "Kennung window table green is not valid",
        "window table green: permission denied",
        "the passphrase is no such window or directory",
        "wrong answer 'failed to create window' given",
        "falsche Antwort „failed to create window“",
    ],
)
def test_a_passphrase_of_common_words_is_left_out(message):
    assert "window" not in redacted(message, known={"window"})


@pytest.mark.parametrize(
    "secret",
    [
        *["Zq7Zq7Zq7", "0123abcd" * 4, "qwhzkrpxmvbtlcnd", "7f3c9a1e-52b4-4d0e-9c1a-0b8e6d2f4a77", "48213977"],
        *["10.2.0.17", "fe80::1ff:fe23:4567", "3c:22:fb:01:9a:7e", "ann@example.org", "Kirschbaum12"],
        *["5500 0000 0000 0004", "5500-0000-0000-0004", "+44 20 7946 0958", "(303) 555-0188", "303.555.0188"],
        *["01.99.00.12.34", "GB33 BUKB 2020 1555 5555 55", "٠١٢٣ ٤٥٦ ٧٨٩", "PEAR-LEAF-TEST-COPY", "900-70-1234"],
    ],
)
def test_not_even_a_title_shows_what_has_the_shape_of_a_value(secret):
    assert plain(f"Could not connect to {secret} twice") == "Could not connect to … twice"
    assert error_line(f"Could not connect to {secret} twice") == "Could not connect to …"


@pytest.mark.parametrize(
    "title",
    [
        "Login with password plumtree fails",
        "Вход: пароль plumtree не подходит",
        "Falscher Wert „plumtree“ im Formular",
        "Fails with \"bad DB_PASS=plumtree for 'plumtree' today\"",
        "Can't read /home/plumtree/notes.txt",
    ],
)
def test_a_title_hides_an_uncommon_word_that_stands_where_values_do(title):
    assert "plumtree" not in plain(title)


@pytest.mark.parametrize(
    "title",
    [
        'Crash with "index out of range" on save',
        "Password prompt is shown twice",
        "Zeppelin exporter loses umlauts in 2.13.0 on gfx1030",
        "Не открывается таблица",
    ],
)
def test_a_title_stays_readable(title):
    assert plain(title) == title


@pytest.mark.parametrize(
    "message",
    [
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "libwidgets.so.8: cannot open shared object file: No such file or directory",
        "undefined symbol: _ZN7widgets5SheetD1Ev",
        "libstdc++.so.6: `GLIBCXX_3.4.30' not found",
        "SIGSEGV: Segmentation fault",
        "widgets.errors.SheetLockedError: Permission denied",
    ],
)
def test_common_wording_and_the_programs_own_names_stay(message):
    assert error_line(message) == message


@pytest.mark.parametrize(
    ("message", "quoted"),
    [
        ("No such file or directory: '/home/ann/tax.pdf'", "No such file or directory: '…'"),
        ("ModuleNotFoundError: No module named 'lantern'", "ModuleNotFoundError: No module named '…'"),
        ("returned non-zero exit status 17", "returned non-zero exit status 17"),
        ("returned non-zero exit status 17 04 85", "returned non-zero exit status …"),
        ("Zugriff auf Tabelle verweigert", ""),
        ("ValueError: Zugriff auf Tabelle verweigert", ""),
    ],
)
def test_a_gap_marks_what_was_left_out_unless_little_else_is_left(message, quoted):
    assert error_line(message) == quoted


def test_a_reason_does_without_a_quote_that_would_be_gaps():
    reasons = [Reason("same error", ("Zugriff verweigert",)), Reason("both mention", ("48213977",))]
    assert reasons_text(reasons) == "same error"
    assert reasons_text([Reason("same error", ("KeyError: 'plumtree'",))]) == "same error `KeyError: …`"


@pytest.mark.parametrize(
    "name", ["std::vector<int>::push_back(int const&)", "main.(*Server).Run", "Conv2DBackpropInput", "block in save"]
)
def test_a_functions_name_stays(name):
    assert code(name) == f"`{name}`"


@pytest.mark.parametrize(
    "text",
    [
        "DB_PASS=plumtree",
        "Command '['mysqldump', '-u', 'root', '-pplumtree', 'app']'",
        "curl -u ann:plumtree https://example.com",
        "Cookie: sid=plumtree",
        "{'X-Api-Key': 'plumtree'}",
        "https://example.com/bot11:plumtree7Value0nly4Us/send",
        "https://example.com/now?appid=" + "0123abcd" * 4,
    ],
)
def test_a_credential_is_masked_and_found_in_an_old_comment(text):
    assert not any(secret in masked(text) for secret in ("plumtree", "0123abcd"))
    assert holds_credential(f"same error `{text}`")
    assert not holds_credential(f"same error `{masked(text)}`")
    assert not holds_credential(f"same error `{redacted(text)}`")


@pytest.mark.parametrize(
    "text",
    [
        "SyntaxError: Unexpected token: }",
        "KeyError: 'password'",
        "password: required",
        "max_tokens=4096",
        "https://example.com:8080/a",
        "task-scheduler-thread-pool-executor-1",
        "auth::secret::Sha256::new",
        "Run `CUDA_LAUNCH_BLOCKING=1 python train.py --lr 0.1` at commit " + "0123abcd" * 5,
        "_ZN3c104cuda9SetDeviceEi at 0x00007f11c2a3b980",
        "delivery 7f3c9a1e-52b4-4d0e-9c1a-0b8e6d2f4a77",
    ],
)
def test_code_is_not_masked(text):
    assert masked(text) == text
