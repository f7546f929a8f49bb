"""SQLite's FTS5 as a peer: whole files in memory, Porter stems, CJK bigrams, no stop words, any term may match.

Takes a tree as its argument. Each line of input is {"query": TEXT}, or {} to insert every file
into a new table. Each line of output gives the time spent in SQLite alone and the rows touched.
"""
import json
import re
import sqlite3
import sys
import time
from pathlib import Path

STOP_WORDS: frozenset[str] = frozenset("""
    the a an this that it its i me my we our you your he his she her they their s
    is are was were be do does did has have had will would
    and or of to in on at by for from with as what which who when where why how
""".split())
CJK: str = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
RUNS: re.Pattern[str] = re.compile(f"([{CJK}]+)|([^\\W_{CJK}]+)")


def tokenise(text: str) -> list[str]:
    tokens: list[str] = []
    for characters, word in RUNS.findall(text.lower()):
        if characters:
            tokens += [a + b for a, b in zip(characters, characters[1:])] or [characters]
        elif word not in STOP_WORDS:
            tokens.append(word)
    return tokens


def insert(db: sqlite3.Connection, files: list[tuple[str, str]]) -> tuple[int, int]:
    db.execute("drop table if exists notes")
    db.execute("create virtual table notes using fts5(path unindexed, body, tokenize=porter)")
    started = time.perf_counter_ns()
    with db:
        db.executemany("insert into notes values (?, ?)", files)
    return time.perf_counter_ns() - started, len(files)


def search(db: sqlite3.Connection, query: str) -> tuple[int, int]:
    match = " OR ".join(f'"{token}"' for token in sorted(set(tokenise(query)))) or '""'
    started = time.perf_counter_ns()
    rows = db.execute("select path from notes where notes match ? order by rank limit 5", (match,)).fetchall()
    return time.perf_counter_ns() - started, len(rows)


def main(tree: Path) -> None:
    db = sqlite3.connect(":memory:")
    files = [(str(path), " ".join(tokenise(path.read_text("utf-8", "replace")))) for path in sorted(tree.rglob("*.md"))]
    for line in sys.stdin.buffer:
        request: dict[str, str] = json.loads(line)
        nanoseconds, rows = search(db, request["query"]) if request else insert(db, files)
        print(json.dumps({"nanoseconds": nanoseconds, "rows": rows}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
