import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from tracetriage.domain.errors import UserError
from tracetriage.domain.job import InstallationJob
from tracetriage.settings import Settings
from tracetriage.store.opening import open_store
from tracetriage.store.tables import metadata


async def test_the_migrations_build_the_tables_as_they_are_declared(database):
    def differences(connection):
        ours = {"include_name": lambda name, *_: not (name or "").startswith("procrastinate")}
        return compare_metadata(MigrationContext.configure(connection, opts=ours), metadata)

    async with (
        open_store(Settings(database_url=database), working=True) as (store, _),
        store.database.snapshot() as connection,
    ):
        assert await connection.run_sync(differences) == []


async def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=None)
    async with open_store(settings, working=True) as (store, _):
        await store.database.change(text("UPDATE alembic_version SET version_num = '9999'"))
    before = (tmp_path / "tracetriage.db").read_bytes()
    with pytest.raises(UserError, match="newer release"):
        await open_store(settings, working=True).__aenter__()
    assert (tmp_path / "tracetriage.db").read_bytes() == before


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://127.0.0.1/store", "DATABASE_URL must be"),
        ("nonsense", "DATABASE_URL must be"),
        ("sqlite://", "must name a file"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
        ("sqlite://data/store.db", "DATABASE_URL must be"),
        ("postgresql://bot:a@hunter2@127.0.0.1:1/store", "%40"),
        ("postgresql:///store?host={folder}&password=hunter2", "can't open the database"),
        ("postgresql://bot:hunter2@/store?host={folder}", "can't open the database"),
    ],
)
async def test_a_wrong_database_gets_one_line_without_the_password(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("Not a store. " * 100)
    with pytest.raises(UserError, match=cause) as raised:
        await open_store(Settings(database_url=url.format(folder=tmp_path)), working=True).__aenter__()
    assert "hunter2" not in str(raised.value)
    assert "\n" not in str(raised.value)


async def test_spaces_in_a_password_and_in_options_reach_the_queue(postgres):
    url = postgres.new_database().replace("@", ":two words@") + "%20-cstatement_timeout%3D50000"
    async with open_store(Settings(database_url=url)) as (_, queue):
        await queue.put(InstallationJob(installation=1))
        assert len(await queue.waiting()) == 1


async def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    async with open_store(Settings(database_url="sqlite:///~/store.db"), working=True):
        assert [path.parent.name for path in tmp_path.glob("*/store.db")] == ["home"]


async def test_a_sqlite_that_is_too_old_is_named_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(UserError, match=r"needs 3\.35 or later"):
        async with open_store(Settings(data_dir=tmp_path, database_url=None), working=True):
            pass
