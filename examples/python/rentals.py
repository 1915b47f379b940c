"""Hire desk: quotes, returns and invoices for the tool yard.

Prices are in pounds. Ask the office before changing any of the rates.
"""

import datetime

from ledger import Ledger

last_invoice = 1000


class Customer:
    def __init__(self, name, kind, years):
        self.name = name
        self.kind = kind
        self.years = years


class Hire:
    def __init__(self, item, category, rate, days, quantity):
        self.item = item
        self.category = category
        self.rate = rate
        self.days = days
        self.quantity = quantity


def calc(h):
    """Price of one hire, before discounts."""
    d = h.days
    r = h.rate
    if d <= 0:
        raise ValueError("a hire lasts at least one day")
    if h.category == "PL":
        # plant goes out for two days or more
        if d < 2:
            d = 2
        if d >= 7:
            w = d // 7
            x = d % 7
            if x > 4:
                p = (w + 1) * r * 4
            else:
                p = w * r * 4 + x * r
        else:
            p = d * r
        p = p + 35
    else:
        if h.category == "SC":
            # scaffolding is by the started week
            w = (d + 6) // 7
            p = w * r
            if h.quantity > 20:
                p = p * 0.9
        else:
            if d > 3:
                p = 3 * r + (d - 3) * r * 0.5
            else:
                p = d * r
    return round(p * h.quantity, 2)


def delivery_charge(miles, hires):
    n = 0
    f = False
    for h in hires:
        n = n + h.quantity
        if h.category == "PL":
            f = True
    if miles <= 0:
        return 0
    else:
        if miles > 60:
            raise ValueError("outside the delivery area")
        else:
            if f:
                c = 45 + miles * 1.8
            else:
                if miles <= 5:
                    c = 12
                else:
                    c = 12 + (miles - 5) * 1.2
                if n > 10:
                    c = c * 2
            return round(c, 2)


def quote(customer, hires, miles):
    # add up the lines
    t = 0
    ls = []
    for h in hires:
        p = calc(h)
        ls.append("%-20s %3d x %3d days %9.2f" % (h.item, h.quantity, h.days, p))
        t = t + p

    # work out the discount
    k = 0
    if customer.kind == "T":
        if customer.years >= 5:
            k = 15
        else:
            if t > 500:
                k = 10
            else:
                k = 5
    elif customer.kind == "C":
        k = 20
    else:
        if customer.years > 2 and t > 200:
            k = 3
    if k > 0:
        a = round(t * k / 100, 2)
        ls.append("%-35s %9.2f" % ("Discount %d%%" % k, -a))
        t = t - a

    dc = delivery_charge(miles, hires)
    if dc > 0:
        if t < 750:
            ls.append("%-35s %9.2f" % ("Delivery", dc))
            t = t + dc
        else:
            ls.append("%-35s %9s" % ("Delivery", "free"))

    # charities pay no VAT
    v = 0
    if customer.kind != "C":
        v = round(t * 20 / 100, 2)
        ls.append("%-35s %9.2f" % ("VAT", v))

    return {"lines": ls, "vat": v, "total": round(t + v, 2)}


def deposit(customer, hires):
    if customer.kind == "T" and customer.years >= 1:
        return 0
    m = 0
    for h in hires:
        if h.category == "PL":
            m = m + 250 * h.quantity
        else:
            m = m + h.rate * h.quantity * 2
    if m > 1500:
        m = 1500
    return m


def return_charges(h, days_out, condition):
    """What is owed on top of the hire when it comes back."""
    c = 0
    notes = []

    ld = days_out - h.days
    if ld > 0:
        if ld > 30:
            # written off, charged as new
            c = h.rate * 40 * h.quantity
            notes.append("not returned")
            return c, notes
        else:
            c = ld * h.rate * 1.5 * h.quantity
            notes.append("%d days late" % ld)

    if condition != "OK":
        if condition == "DIRTY":
            if h.category == "PL":
                c = c + 60
            else:
                c = c + 15
            notes.append("cleaning")
        elif condition == "BROKEN":
            z = h.rate * 12
            if z < 50:
                z = 50
            c = c + z
            notes.append("repair")
        else:
            raise ValueError("unknown condition: %s" % condition)
    return round(c, 2), notes


def usage_summary(hires):
    td = 0
    b = None
    for h in hires:
        td = td + h.days
        if b is None or h.days > b.days:
            b = h
    avg = td / len(hires)
    s = "%d hires, %.1f days on average" % (len(hires), avg)
    if b.days > 14:
        s = s + ", longest: " + b.item
    return s


class HireDesk:
    def __init__(self, branch):
        self.branch = branch
        self.ledger = Ledger()
        self.takings = 0

    def check_out(self, customer, hires, miles):
        global last_invoice

        bal = self.ledger.balance(customer.name)
        if bal > 0:
            if customer.kind != "T":
                return "REFUSED: account not settled"
            else:
                if bal > 2000:
                    return "REFUSED: over the credit limit"

        q = quote(customer, hires, miles)
        amt = q["total"]

        now = datetime.datetime.now()
        if now.weekday() >= 5:
            amt = amt + 7.5
        if customer.kind == "T":
            due = now.date() + datetime.timedelta(days=30)
        else:
            due = now.date()

        last_invoice = last_invoice + 1
        ref = "%s-%d" % (self.branch, last_invoice)
        self.ledger.post(customer.name, ref, amt)
        self.takings = self.takings + amt

        out = ["INVOICE " + ref, "For: " + customer.name, "-" * 45]
        for ln in q["lines"]:
            out.append(ln)
        out.append("-" * 45)
        out.append("%-35s %9.2f" % ("To pay by " + due.isoformat(), amt))
        dp = deposit(customer, hires)
        if dp > 0:
            out.append("%-35s %9.2f" % ("Deposit held", dp))
        return "\n".join(out)

    def check_in(self, customer, h, days_out, condition):
        c, notes = return_charges(h, days_out, condition)
        if c > 0:
            if customer.years >= 10 and c < 25:
                return "waived: " + ", ".join(notes)
            self.ledger.post(customer.name, "return of " + h.item, c)
            self.takings = self.takings + c
            return "charged %.2f: %s" % (c, ", ".join(notes))
        return "nothing to pay"
