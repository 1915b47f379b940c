//! What the built-in advisor suggests for the name or literal that a `$` marks.

use refactor_advisors::builtin::suggest_names;
use refactor_engine::Project;
use refactor_schemas::advice::{NameQuestion, Subject};
use refactor_schemas::code::Place;

fn check(subject: Subject, cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        let folder = tempfile::tempdir().expect("a temporary folder");
        std::fs::write(folder.path().join("a.py"), code.replace('$', "")).expect("a file");
        let ask = |(index, line): (usize, &str)| {
            let at = Place { path: "a.py".into(), line: index as u32 + 1, column: line.find('$')? as u32 + 1 };
            Some(NameQuestion { id: index.to_string(), subject, current: String::new(), at, code: line.into() })
        };
        let questions: Vec<NameQuestion> = code.lines().enumerate().filter_map(ask).collect();
        let suggestions = suggest_names(&Project::open(folder.path()), &questions);
        assert_eq!(suggestions.into_iter().map(|it| it.name).collect::<Vec<_>>().join(" "), *expected, "{code}");
    }
}

#[test]
fn variables_are_named_by_evidence_or_not_at_all() {
    check(
        Subject::Local,
        &[
            ("def f(entries):\n for $e in sorted(entries): print(e)", "entry"),
            ("def f(self, $w):\n self._weight = w", "weight"),
            ("def f(row):\n $p = row['unit_price']", "unit_price"),
            ("def f():\n $m = MailServer()", "mail_server"),
            ("def f(items):\n $n = len(items)", "item_count"),
            ("def f($a): pass\ndef g(amount): f(amount)", "amount"),
            ("def f(rows):\n $t = 0\n for row in rows: t += row.price", "total_price"),
            ("class Loan:\n due = fine = 0\ndef f($l): return l.due + l.fine", "loan"),
            ("def f($netPrice): pass", "net_price"),
            ("def f(a, b):\n $c = a * b", ""),
            ("def f(status):\n for $s in status: pass", ""),
            ("def f(row, price):\n $p = row.price", ""),
            ("def f(row):\n $p = row.price\n p = row.name", ""),
        ],
    );
}

#[test]
fn functions_are_named_by_what_they_say_or_return() {
    check(
        Subject::Function,
        &[
            ("def $_addUp(): pass", "_add_up"),
            ("def $f(cart): return cart.total", "get_total"),
            ("def $f(a): return -a", ""),
        ],
    );
}

#[test]
fn constants_are_named_by_evidence_or_not_at_all() {
    check(
        Subject::Constant,
        &[
            ("def f(seconds): return seconds // $60", "SECONDS_PER_MINUTE"),
            ("def f(hours, minutes, seconds): return hours + minutes * $60 + seconds", "SECONDS_PER_MINUTE"),
            ("def f(weight):\n if weight > $30: raise ValueError", "MAX_WEIGHT"),
            ("def f(month): return 1 <= month <= $12", "MAX_MONTH"),
            ("def f(net):\n tax = net * $0.23", "TAX_RATE"),
            ("def f(state):\n if state == $3: return 'shipped'", "STATE_SHIPPED"),
            ("def f(tier): return tier == $'gold'", "TIER_GOLD"),
            ("def f(retries=$3): pass", "DEFAULT_RETRIES"),
            ("WEIGHT_CAP = 30\ndef f(weight):\n if weight > $30: raise ValueError", "WEIGHT_CAP"),
            ("DAYS = 30\ndef f(weight):\n if weight > $30: raise ValueError", "MAX_WEIGHT"),
            ("def f(seconds): return seconds / 60 / $60", ""),
            ("def f(hours): return hours * $60", ""),
            ("def f(x): return x * $37", ""),
            ("def f(kind): return kind == $'q'", ""),
            ("def f(age):\n if age > $18: pass\n if age > $65: pass", ""),
        ],
    );
}
