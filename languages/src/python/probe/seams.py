"""What a source file takes from outside: the clock, chance, the environment, and libraries that leave the process."""

from __future__ import annotations

import ast
import re

from .source import Source, is_main_block, key_of


def _table(kind: str, **members: str) -> dict[str, str]:
    return {f"{owner.replace('__', '.')}.{name}": kind for owner, names in members.items() for name in names.split()}


_HTTP = "get post put patch delete head options request"
_DRIVERS = "sqlite3 psycopg2 psycopg pymysql MySQLdb mysql__connector pyodbc cx_Oracle oracledb pymssql asyncpg"

# Each function that gets a stub, and the kind of value that it answers.
OUTSIDE = {
    "open": "text",
    "builtins.input": "text",
    **_table("stub", **dict.fromkeys(_DRIVERS.split(), "connect")),
    **_table(
        "stub",
        requests=f"{_HTTP} Session session",
        httpx=f"{_HTTP} Client AsyncClient",
        aiohttp="ClientSession",
        urllib__request="urlopen urlretrieve build_opener",
        http__client="HTTPConnection HTTPSConnection",
        smtplib="SMTP SMTP_SSL",
        ftplib="FTP FTP_TLS",
        imaplib="IMAP4 IMAP4_SSL",
        poplib="POP3 POP3_SSL",
        socket="socket create_connection",
        xmlrpc__client="ServerProxy",
        subprocess="run Popen",
        os="popen stat",
        redis="Redis StrictRedis from_url",
        pymongo="MongoClient",
        boto3="client resource",
        sqlalchemy="create_engine",
        shelve="open",
        logging="FileHandler",
        logging__handlers="RotatingFileHandler TimedRotatingFileHandler SysLogHandler SMTPHandler",
        tempfile="NamedTemporaryFile TemporaryFile",
        zipfile="ZipFile",
        tarfile="open",
    ),
    **_table(
        "null",
        os="remove unlink rename replace mkdir makedirs rmdir removedirs chmod chown chdir symlink utime kill",
        shutil="copy copy2 copyfile copytree move rmtree",
        pathlib__Path="write_text write_bytes mkdir unlink rmdir touch",
        logging="basicConfig",
        webbrowser="open",
        atexit="register",
        signal="signal alarm",
        time="sleep",
        asyncio="sleep",
    ),
    **_table("bool", os__path="exists isfile isdir islink", os="access", pathlib__Path="exists is_file is_dir"),
    **_table("int", subprocess="call check_call", os="system getpid", os__path="getsize getmtime"),
    **_table("bytes", subprocess="check_output", pathlib__Path="read_bytes"),
    **_table("list", os="listdir walk", glob="glob iglob"),
    **_table(
        "text",
        subprocess="getoutput",
        os="getlogin",
        os__path="expanduser",
        pathlib__Path="read_text",
        getpass="getuser getpass",
        socket="gethostname gethostbyname getfqdn",
        tempfile="mkdtemp mktemp gettempdir",
    ),
}
_CLOCKS = {
    **_table("", time="time time_ns monotonic monotonic_ns perf_counter perf_counter_ns sleep"),
    **_table("", time="localtime gmtime ctime strftime mktime"),
    **_table("", datetime__datetime="now utcnow today fromtimestamp", datetime__date="today fromtimestamp"),
}
_SUBJECTS = {
    "contents": r"^open$|Path\.(read|write)_",
    "presence": r"\.(exists|is_?file|is_?dir)$",
    "listings": r"\.(listdir|walk|i?glob)$",
    "removal": r"\.(remove|unlink)$",
    "folders": r"\.(mkdir|makedirs)$",
    "moves": r"\.(rename|replace|move)$",
    "processes": r"^subprocess\.|^os\.(system|popen)$",
}
_CHANCE = ("random.", "secrets.", "uuid.uuid4", "os.urandom")
_FIRST_NAMES = {name.partition(".")[0] for name in (*OUTSIDE, *_CLOCKS, *_CHANCE)}
_ANY_SIGN = re.compile(rf"\b({'|'.join(_FIRST_NAMES)}|input|sys|now|utcnow|today|parse_args)\b")


def subject_of(name: str) -> str:
    """What an outside function is one of several ways to get at."""
    return next((subject for subject, pattern in _SUBJECTS.items() if re.search(pattern, name)), "")


def function_called(source: Source, callee: ast.expr) -> str | None:
    """The outside function that an expression names."""
    name = source.full_name(callee)
    name = "builtins.input" if name == "input" else name
    if name not in OUTSIDE and isinstance(callee, ast.Attribute) and _uses_paths(source):
        name = f"pathlib.Path.{callee.attr}"
    return name if name in OUTSIDE else None


def _uses_paths(source: Source) -> bool:
    return "pathlib.Path" in source.imports.values() or "import pathlib" in source.text


def variable_read(source: Source, node: ast.AST) -> str | None:
    """The environment variable that an expression reads, as "$NAME"."""
    key: ast.expr | None = None
    if isinstance(node, ast.Subscript) and source.full_name(node.value) == "os.environ":
        key = key_of(node)
    elif isinstance(node, ast.Call) and node.args and source.full_name(node.func) in ("os.getenv", "os.environ.get"):
        key = node.args[0]
    elif isinstance(node, ast.Compare) and source.full_name(node.comparators[0]) == "os.environ":
        key = node.left
    name = key.value if isinstance(key, ast.Constant) else None
    return f"${name}" if isinstance(name, str) and name.isidentifier() else None


def taken_by(source: Source, within: ast.AST | None = None) -> set[str]:
    """Everything that a file, or a piece of it, takes from outside, in the words of `World`."""
    if not _ANY_SIGN.search(source.text):
        return set()
    found = set()
    parts = [part for part in ast.iter_child_nodes(within or source.tree) if not is_main_block(part)]
    for node in (node for part in parts for node in ast.walk(part)):
        found.add(variable_read(source, node))
        if isinstance(node, (ast.Name, ast.Attribute)):
            name = source.full_name(node)
            found.add(function_called(source, node))
            if name in _CLOCKS or name.endswith((".now", ".utcnow", ".today")):
                found.add("clock")
            if name.startswith(_CHANCE):
                found.add("random")
            if name in ("sys.argv", "sys.stdin") or name.endswith(".parse_args"):
                found.add("sys.stdin" if name == "sys.stdin" else "sys.argv")
    return {name for name in found if name}
