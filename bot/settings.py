"""The operator's settings, from the environment or `.env`. The names are Probot's, where it has one."""

from pathlib import Path
from typing import Annotated, Literal

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import AfterValidator, BeforeValidator, DirectoryPath, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from .errors import UserError
from .github.connection import API_URL, API_VERSION

Url = Annotated[str, Field(pattern=r"^https?://[^\s/]+"), AfterValidator(lambda url: url.rstrip("/"))]
Seconds = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    app_id: int | None = None
    private_key: SecretStr | None = None
    private_key_path: Path | None = None
    webhook_secret: SecretStr | None = None
    github_client_id: str | None = None
    github_client_secret: SecretStr | None = None

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 3000
    public_url: Url | None = None  # where browsers and GitHub reach this service
    github_api_url: Url = API_URL
    github_server_url: Url = "https://github.com"
    github_api_version: str = API_VERSION
    github_timeout_seconds: Seconds = 20
    data_dir: Path = Path("data")
    database_url: SecretStr | None = None
    templates_dir: DirectoryPath | None = None
    log_level: LogLevel = "info"

    upstream_api_url: Url | None = None  # for an Enterprise Server whose dependencies live on github.com
    upstream_token: SecretStr | None = None
    upstream_wait_seconds: Seconds = 1.5

    worker_concurrency: Count = 4
    write_interval_seconds: Seconds = 1
    retry_seconds: Seconds = 2
    max_attempts: Count = 12
    catch_up_seconds: Annotated[float, Field(gt=0)] = 600
    stalled_seconds: Annotated[float, Field(gt=0)] = 60
    cap_window_seconds: Annotated[float, Field(gt=0)] = 3600
    cap_per_repository: Count = 200
    cap_per_person: Count = 60

    def app_key(self) -> str:
        """The App's private key as PEM, checked."""
        if self.private_key:
            name, pem = "PRIVATE_KEY", self.private_key.get_secret_value().replace("\\n", "\n")
        elif self.private_key_path:
            try:
                name, pem = "PRIVATE_KEY_PATH", self.private_key_path.read_text("utf-8-sig", errors="replace")
            except OSError as error:
                raise UserError(f"PRIVATE_KEY_PATH: {self.private_key_path}: {error.strerror}") from error
        else:
            raise UserError("set PRIVATE_KEY or PRIVATE_KEY_PATH to the App's private key")
        try:
            load_pem_private_key(pem.encode(), password=None)
        except (ValueError, TypeError) as error:
            raise UserError(f"{name} is not a private key: use the whole .pem file that GitHub gave you") from error
        return pem


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{str(first['loc'][0]).upper()}: {first['msg']}") from None  # the cause may show a secret
