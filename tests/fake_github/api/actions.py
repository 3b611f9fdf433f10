"""Routes for the Actions cache and for workflows."""

from .. import shapes
from . import access, paging
from .call import Call, Refusal, Reply, not_found, route

ACTIONS = "/repos/{owner}/{repo}/actions"


@route("actions/get-actions-cache-list", f"GET {ACTIONS}/caches", "actions:read")
def list_caches(call: Call) -> Reply:
    caches, prefix = access.repository(call).caches, call.query.get("key", "")
    found = [{"id": entry, "key": key} for entry, key in caches.items() if key.startswith(prefix)]
    return paging.by_number(call, found, dict, key="actions_caches")


@route("actions/delete-actions-cache-by-id", f"DELETE {ACTIONS}/caches/{{cache_id}}", "actions:write")
def delete_cache(call: Call) -> Reply:
    if access.repository(call).caches.pop(int(call.path["cache_id"]), None) is None:
        raise not_found()
    return Reply(status=204)


@route("actions/create-workflow-dispatch", f"POST {ACTIONS}/workflows/{{workflow_id}}/dispatches", "actions:write")
def start_workflow(call: Call) -> Reply:
    repository, name = access.repository(call), call.path["workflow_id"]
    if f".github/workflows/{name}" not in repository.files:
        raise not_found()
    if name in repository.disabled_workflows:
        raise Refusal(422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow")
    repository.started_workflows.append(name)
    return Reply(status=204)


@route("actions/list-workflow-runs", f"GET {ACTIONS}/workflows/{{workflow_id}}/runs", "actions:read")
def list_runs(call: Call) -> Reply:
    repository, path = access.repository(call), f".github/workflows/{call.path['workflow_id']}"
    if path not in repository.files:
        raise not_found()
    home = shapes.repository(call.hub, repository)
    addresses = ("", "html_", "jobs_", "logs_", "check_suite_", "cancel_", "rerun_", "artifacts_", "workflow_")
    common: dict[str, object] = {f"{name}url": home["url"] for name in addresses} | {
        **dict.fromkeys(("id", "run_number", "workflow_id"), 1),
        **dict.fromkeys(("repository", "head_repository"), home),
        **dict.fromkeys(("created_at", "updated_at"), home["created_at"]),
        "node_id": "WFR_1",
        "head_branch": "main",
        "head_sha": "0" * 40,
        "head_commit": None,
        "pull_requests": [],
        "event": "issues",
        "path": path,
    }
    runs = [
        common
        | {"display_title": title, "conclusion": conclusion, "status": "completed" if conclusion else "in_progress"}
        for title, conclusion in reversed(repository.runs)
    ]
    return paging.by_number(call, runs, dict, key="workflow_runs")
