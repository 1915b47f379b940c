"""Customer accounts, shared with the bookkeeping office."""

import os
import sqlite3


class Ledger:
    def __init__(self, path="accounts.db"):
        self.db = sqlite3.connect(os.environ.get("LEDGER_DB", path))
        self.db.execute("CREATE TABLE IF NOT EXISTS entries (account TEXT, reference TEXT, amount REAL)")

    def balance(self, account):
        row = self.db.execute("SELECT SUM(amount) FROM entries WHERE account = ?", (account,)).fetchone()
        return row[0] or 0

    def post(self, account, reference, amount):
        self.db.execute("INSERT INTO entries VALUES (?, ?, ?)", (account, reference, amount))
        self.db.commit()
