"""Each kind of write to GitHub in words, for the pages and the backtest."""

from collections.abc import Iterable

from ..domain.effect import Effect, detail_of

# By kind: what it is called where many are counted, and what one of them does, with a place for its detail.
WORDS = {
    "comment": ("Triage comments", "write the comment"),
    "note": ("Saved replies, questions and notes", "post a note"),
    "retract": ("Own comments deleted", "delete its own comment"),
    "react": ("Reactions to commands", "react to a command"),
    "label": ("Labels added", "add the label {}"),
    "unlabel": ("Labels taken off", "take off the label {}"),
    "type": ("Issue types set", "set the type {}"),
    "assign": ("Assignments", "assign {}"),
    "unassign": ("Assignments taken back", "unassign {}"),
    "close": ("Closes as a duplicate", "close it as a duplicate of {}"),
    "close elsewhere": ("Closes for another repository's issue", "close it as a duplicate of an issue elsewhere"),
    "dismiss": ("Closes for lack of an answer", "close it for lack of an answer"),
    "complete": ("Closes as fixed", "close it as completed"),
    "rule close": ("Closes by a rule", "close it {}"),
    "reopen": ("Reopenings", "reopen it"),
    "revive": ("Reopenings", "reopen it"),
    "resume": ("Reopenings", "reopen it"),
    "own reply": ("Maintainers' own replies", "post a maintainer's reply"),
    "own retract": ("Maintainers' replies taken back", "delete a maintainer's reply"),
    "own close": ("Maintainers' own closes", "close it under a maintainer's name"),
    "own reopen": ("Maintainers' own reopenings", "reopen it under a maintainer's name"),
}
NOTES = {  # by the first word of a note's key
    "saved": "give the saved reply {}",
    "ask": "ask the reporter for more",
    "reminder": "remind the reporter",
    "reply": "answer a command",
}


def kind_name(kind: str) -> str:
    return WORDS[kind][0] if kind in WORDS else kind.capitalize()


def describe(kind: str, detail: str) -> str:
    """Such as "add the label bug". A kind that has no words yet is told as the log has it."""
    key, _, name = detail.partition(" ")
    if kind == "note" and key in NOTES:
        return NOTES[key].format(name)
    if kind == "comment" and detail:
        return f"write the comment, which pings {detail}"
    return WORDS[kind][1].format(detail) if kind in WORDS else f"{kind} {detail}".strip()


def describe_all(effects: Iterable[Effect]) -> list[str]:
    return [describe(effect.kind, detail_of(effect)) for effect in effects]
