import os

DATABASE = os.environ.get("CLUB_DATABASE", "/var/lib/club/members.db")
RATES_URL = "https://rates.example.com/latest"
MAIL_HOST = "mail.example.com"
SEND_MAIL = True
OPTIONS = {"dry_run": False, "currency": "EUR"}
