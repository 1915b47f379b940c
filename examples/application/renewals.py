"""Nightly membership renewals."""

import asyncio
import csv
import json
import logging
import os
import random
import smtplib
import sqlite3
import subprocess
import time
from datetime import date, datetime, timedelta

import requests
import settings

logging.basicConfig(filename="/var/log/club/renewals.log")
log = logging.getLogger("renewals")

with open("/etc/club/prices.json") as prices_file:
    PRICES = json.load(prices_file)
GRACE = timedelta(days=PRICES["grace_days"])
db = sqlite3.connect(settings.DATABASE)
rates = {}
sent = 0


def exchange_rate(currency):
    if currency == settings.OPTIONS["currency"]:
        return 1.0
    if currency in rates:
        return rates[currency]
    for attempt in range(3):
        try:
            response = requests.get(settings.RATES_URL, params={"to": currency}, timeout=5)
        except requests.ConnectionError:
            time.sleep(2**attempt)
            continue
        if response.status_code == 404:
            raise ValueError(f"no rate for {currency}")
        if response.status_code == 200:
            rates[currency] = response.json()["rate"]
            return rates[currency]
    return None


def fee(member_id):
    cursor = db.cursor()
    cursor.execute("SELECT plan, joined, currency FROM members WHERE id = ?", (member_id,))
    row = cursor.fetchone()
    if row is None:
        return None
    plan, joined, currency = row
    amount = PRICES["family"] if plan == "family" else PRICES["single"]
    years = date.today().year - int(joined)
    if years >= 10:
        amount = amount * 80 / 100
    elif years == 0 and date.today().month > 6:
        amount = amount / 2
    rate = exchange_rate(currency)
    if rate is None:
        log.warning("charging %s in the club's own currency", member_id)
        return amount
    return round(amount * rate, 2)


def notify(address, text):
    global sent
    if not settings.SEND_MAIL or "@" not in address:
        return False
    try:
        with smtplib.SMTP(settings.MAIL_HOST) as server:
            if os.getenv("MAIL_USER"):
                server.login(os.environ["MAIL_USER"], os.getenv("MAIL_PASSWORD", ""))
            server.sendmail("office@example.com", [address], text)
    except smtplib.SMTPException:
        return False
    sent += 1
    return True


def overdue():
    for member_id, address, expires in db.execute("SELECT id, mail, expires FROM members").fetchall():
        if datetime.strptime(expires, "%Y-%m-%d") + GRACE < datetime.now():
            yield member_id, address


class Run:
    def __init__(self, limit):
        self.limit = limit
        self.suspended = []

    def suspend_overdue(self):
        if datetime.now().weekday() >= 5:
            return 0
        for member_id, address in overdue():
            if len(self.suspended) >= self.limit:
                break
            self.suspended.append(member_id)
            if settings.OPTIONS["dry_run"]:
                continue
            db.execute("UPDATE members SET active = 0 WHERE id = ?", (member_id,))
            notify(address, f"Your membership has lapsed. Reference {random.randint(1000, 9999)}.")
        db.commit()
        return len(self.suspended)


def import_payments(path):
    if not os.path.exists(path):
        return 0
    total = 0
    with open(path) as payments:
        for row in csv.DictReader(payments):
            if row["state"] == "cleared" and float(row["amount"]) > 0:
                db.execute("INSERT INTO payments VALUES (?, ?)", (row["member"], float(row["amount"])))
                total += float(row["amount"])
    os.rename(path, path + ".done")
    return total


def back_up(folder):
    target = os.path.join(folder, time.strftime("members-%Y%m%d.sql"))
    dump = subprocess.run(["sqlite3", settings.DATABASE, ".dump"], capture_output=True, text=True)
    if dump.returncode != 0:
        raise RuntimeError(dump.stderr.strip())
    with open(target, "w") as out:
        out.write(dump.stdout)
    return target


async def open_door(reader, member_id):
    for _ in range(2):
        reply = await reader.ask(member_id)
        if reply != "busy":
            return reply == "open"
        await asyncio.sleep(1)
    return False
