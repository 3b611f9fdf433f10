"""The operator's settings, from the environment or `.env`. The names are Probot's, where it has one."""

import json
import os
import re
from base64 import b64decode
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from tempfile import mkstemp
from typing import Annotated, Any, Literal, Self

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_der_private_key
from dotenv.parser import parse_stream
from pydantic import AfterValidator, BeforeValidator, DirectoryPath, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..domain.errors import UserError
from ..text.decoding import decode
from .addresses import API_URL, API_VERSION, SERVER_URL, addresses, web_address

ENV_FILE = Path(".env")
_ADDRESSES = ("github_server_url", "github_api_url")

Url = Annotated[str, AfterValidator(web_address)]
HomePath = Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))]  # noqa: PTH111 (never raises)
Seconds = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]

_UNQUOTED_KEY = re.compile(r"=\s*(-----BEGIN [A-Z ]+-----[^-]*-----END [A-Z ]+-----(?:\\[rn])*)")
_ARMOUR = re.compile(r"-----(?:BEGIN|END) [A-Z ]+-----")
_ESCAPED_BREAK = re.compile(r"\\+[rn]")


def _off_in_any_case(value: object) -> object:
    return "off" if str(value).strip().lower() in ("off", "false", "none", "no", "0") and value is not None else value


def _logins(value: object) -> object:
    if not isinstance(value, str):
        return value
    logins = [word.removeprefix("@") for word in value.lower().replace(",", " ").split()]
    if not logins or not all(re.fullmatch(r"[\w-]+", login) for login in logins):
        raise ValueError("it must list logins of organisations or people, with commas between them")
    return logins


def _without_login(url: str) -> str:
    """Addresses are shown and logged. People also paste the whole endpoint, where the base is wanted."""
    if "@" in url or "?" in url:
        raise ValueError("it must hold no password or query: a key belongs in LLM_API_KEY")
    return url.removesuffix("/chat/completions")


def _header_value(key: SecretStr) -> SecretStr:
    value = key.get_secret_value().strip().removeprefix("Bearer ")
    if not re.fullmatch(r"[!-~]+", value):
        raise ValueError("it holds a space or another character that no key has")
    return SecretStr(value)


class Settings(BaseSettings):
    """By itself it reads the environment alone. `load_settings` adds the files."""

    model_config = SettingsConfigDict(env_ignore_empty=True, extra="ignore")

    app_id: int | None = None
    private_key: SecretStr | None = None
    private_key_path: HomePath | None = None
    webhook_secret: SecretStr | None = None
    github_client_id: str | None = None
    github_client_secret: SecretStr | None = None

    allowed_accounts: Annotated[frozenset[str], NoDecode, BeforeValidator(_logins)] = frozenset()

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 3000
    public_url: Url | None = None  # where browsers and GitHub reach this service
    polling: bool | None = None  # ask GitHub for changes, where its webhooks can't arrive
    github_api_url: Url = API_URL
    github_server_url: Url = SERVER_URL
    github_api_version: str = API_VERSION
    github_timeout_seconds: Seconds = 20
    data_dir: HomePath = Path("data")
    sentence_model: Annotated[Literal["off"] | HomePath | None, BeforeValidator(_off_in_any_case)] = None
    database_url: SecretStr | None = None
    templates_dir: Annotated[DirectoryPath, BeforeValidator(os.path.expanduser)] | None = None
    log_level: LogLevel = "info"

    upstream_api_url: Url | None = None  # for an Enterprise Server whose dependencies live on github.com
    upstream_token: SecretStr | None = None
    upstream_wait_seconds: Seconds = 1.5

    llm_url: Annotated[Url, AfterValidator(_without_login)] | None = None
    llm_model: Annotated[str, BeforeValidator(str.strip)] | None = None
    llm_api_key: Annotated[SecretStr, AfterValidator(_header_value)] | None = None
    llm_private: bool = False
    llm_daily_calls: Annotated[int, Field(ge=0)] = 200
    llm_backlog: bool = False
    llm_wait_seconds: Seconds = 3
    llm_timeout_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 90
    llm_limit_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"

    api_calls_per_minute: Annotated[int, Field(ge=0)] = 60
    index_megabytes: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 400
    worker_concurrency: Count = 4
    write_interval_seconds: Seconds = 1
    retry_seconds: Seconds = 2
    max_attempts: Count = 12
    catch_up_seconds: Annotated[float, Field(gt=0)] = 600
    stalled_seconds: Annotated[float, Field(gt=0)] = 60
    cap_window_seconds: Annotated[float, Field(gt=0)] = 3600
    cap_per_repository: Count = 200
    cap_per_person: Count = 60

    @model_validator(mode="after")
    def _complete_base_urls(self) -> Self:
        """With one enterprise URL given, the other must not stay github.com's."""
        server, api = (getattr(self, name) if name in self.model_fields_set else None for name in _ADDRESSES)
        if server or api:
            found = addresses(server, api)
            self.github_server_url, self.github_api_url = found.server_url, found.api_url
        return self

    @property
    def has_llm(self) -> bool:
        return bool(self.llm_url and self.llm_model)

    @property
    def saved_app(self) -> Path:
        """Where set-up saves the App's credentials."""
        return self.data_dir / "app.env"

    @property
    def has_app(self) -> bool:
        """Whether any of the App's credentials is set."""
        return any([self.app_id, self.private_key, self.private_key_path, self.webhook_secret])

    def comment_caps(self, author: str | None) -> dict[str, int]:
        """What a first comment on someone's issue or pull request counts towards."""
        return {"comments": self.cap_per_repository, f"comments for {author}": self.cap_per_person}

    def serves(self, account: str) -> bool:
        return not self.allowed_accounts or account.lower() in self.allowed_accounts

    def app_credentials(self) -> tuple[int, str]:
        """The App's id and its key."""
        if not self.has_app:
            raise UserError(
                "no App is set up: run `tracetriage serve` and open the link that it prints, "
                "or set APP_ID, PRIVATE_KEY or PRIVATE_KEY_PATH, and WEBHOOK_SECRET"
            )
        if not self.app_id:
            raise UserError("set APP_ID to the number on the App's settings page, in the environment or .env")
        return self.app_id, self.app_key()

    def app_key(self) -> str:
        """The App's private key as PEM, checked."""
        if self.private_key:
            return _clean_key(self.private_key.get_secret_value(), "PRIVATE_KEY")
        if not self.private_key_path:
            raise UserError("set PRIVATE_KEY or PRIVATE_KEY_PATH to the App's private key")
        if "-----BEGIN" in str(self.private_key_path):  # the next message would print it
            raise UserError("PRIVATE_KEY_PATH holds a key and not a file's name: use PRIVATE_KEY")
        try:
            return _clean_key(self.private_key_path.read_text("utf-8-sig", errors="replace"), "PRIVATE_KEY_PATH")
        except OSError as error:
            raise UserError(f"PRIVATE_KEY_PATH: {self.private_key_path}: {error.strerror}") from error

    def require_events(self) -> None:
        """The service must hear of changes one way or the other."""
        if not self.webhook_secret and not self.polling:
            raise UserError("set WEBHOOK_SECRET to the App's webhook secret, or POLLING=true to do without webhooks")


def load_settings() -> Settings:
    """The environment comes first, then `.env`, then what set-up saved."""
    exported = {name.lower() for name, value in os.environ.items() if value}
    written = {name: value for name, value in read_env_file(ENV_FILE).items() if name not in exported}
    return with_saved_app(checked_settings(written))


def with_saved_app(settings: Settings) -> Settings:
    saved = read_env_file(settings.saved_app)
    if not saved or (settings.app_id and str(settings.app_id) != saved.get("app_id")):  # never mix two Apps
        return settings
    if settings.private_key_path:
        saved.pop("private_key", None)
    return checked_settings(saved | settings.model_dump(exclude_unset=True, exclude_none=True))


def checked_settings(values: dict[str, Any]) -> Settings:
    try:
        settings = Settings(**{name: value for name, value in values.items() if name in Settings.model_fields})
    except ValidationError as error:
        first = error.errors()[0]
        message = first["msg"].removeprefix("Value error, ")
        raise UserError(f"{str(first['loc'][0]).upper()}: {message}") from None  # the cause may show a secret
    if bool(settings.llm_url) != bool(settings.llm_model):
        raise UserError("set both LLM_URL and LLM_MODEL to use a language model, or neither")
    return settings


def read_env_file(path: Path) -> dict[str, str]:
    """Values by lower-case name, without the empty ones. A missing file has none."""
    try:
        text = decode(path.read_bytes()).replace("\r\n", "\n")
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):  # .env is a common name for a virtualenv
        return {}
    except OSError as error:
        raise UserError(f"can't read {path}: {error.strerror}") from None
    values = {}
    for entry in parse_stream(StringIO(_UNQUOTED_KEY.sub(r'="\1"', text))):
        if entry.error or (entry.key and (entry.value is None or not entry.key.isprintable())):
            source = entry.original.string  # it starts with the empty lines above the entry
            line = entry.original.line + source.removesuffix(source.lstrip()).count("\n")
            raise UserError(f"{path}, line {line}: expected NAME=value, with any quote closed")
        if entry.key:
            values[entry.key.lower()] = entry.value or ""
    return {name: value for name, value in values.items() if value}


def write_env_file(path: Path, values: Mapping[str, str]) -> None:
    """Only the owner can read the file, from its first byte on, and it appears whole or not at all."""
    lines = (f"{name.upper()}={json.dumps(value, ensure_ascii=False)}\n" for name, value in values.items())
    descriptor, draft = mkstemp(dir=path.parent, prefix=path.name)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.writelines(lines)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _clean_key(text: str, setting: str) -> str:
    """Return plain PEM. Line breaks may be real, escaped or lost, and the whole may be in base64, as for Probot."""
    try:
        data = _key_bytes(text)
        if b"-----BEGIN" in data:
            data = _key_bytes(data.decode())
        key = load_der_private_key(data, password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise UserError(f"{setting} is not a private key: {_key_advice(text, setting)}")
    return key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()).decode()


def _key_bytes(text: str) -> bytes:
    """b64decode skips spaces, line breaks and quotes by itself."""
    return b64decode(_ESCAPED_BREAK.sub("", _ARMOUR.sub("", text)).encode())


def _key_advice(text: str, setting: str) -> str:
    if setting == "PRIVATE_KEY" and text.strip().endswith(".pem"):
        return "it is a file's name, which belongs in PRIVATE_KEY_PATH"
    if text.strip().startswith("SHA256:"):
        return "it is the key's fingerprint; use the .pem file that GitHub gave you"
    if "-----BEGIN" in text and "-----END" not in text:
        return "it is cut off before its END line"
    return "use the whole .pem file that GitHub gave you"
