//! Functions that are made of every kind of statement. `compare.py` has the names that they call.

use fastrand::Rng;

struct Writer {
    random: Rng,
    text: String,
    yields: bool,
    has_closures: bool,
    /// How many blocks in 256 end in a jump.
    jumpiness: u8,
}

pub fn random(seed: u64) -> String {
    let (random, text) = (Rng::with_seed(seed), "def f(a, b):\n".into());
    let mut writer = Writer {
        random,
        text,
        yields: seed % 5 == 4,
        has_closures: seed % 3 == 2,
        jumpiness: if seed % 7 < 3 { 140 } else { 50 },
    };
    writer.text += if seed.is_multiple_of(2) { "    c = tick()\n" } else { "    global g\n" };
    for _ in 0..3 {
        writer.statement(1, false);
    }
    writer.text
}

impl Writer {
    fn pick(&mut self, forms: &[&str]) -> String {
        let mut text = forms[self.random.usize(..forms.len())].to_owned();
        while let Some(at) = text.find(['V', 'X', '?']) {
            let filler = match &text[at..=at] {
                "V" => self.pick(&["a", "a", "a", "b", "b", "b", "c", "c", "d", "g"]),
                "X" => self.pick(&[
                    "V",
                    "V",
                    "tick()",
                    "note(V)",
                    "V + tick()",
                    "(V if flip() else 7)",
                    "sum(V for _ in 'ab')",
                ]),
                _ => self.pick(&[
                    "flip()",
                    "flip()",
                    "not flip()",
                    "V > tick()",
                    "V == 2 or flip()",
                    "flip() and (V := tick())",
                ]),
            };
            text.replace_range(at..=at, &filler);
        }
        text
    }

    fn line(&mut self, depth: usize, forms: &[&str]) {
        for line in self.pick(forms).lines() {
            self.text += &format!("{}{line}\n", "    ".repeat(depth));
        }
    }

    fn block(&mut self, depth: usize, heads: &[&str], in_loop: bool) {
        self.line(depth, heads);
        for _ in 0..self.random.usize(1..3) {
            self.statement(depth + 1, in_loop);
        }
        if self.random.u8(..) < self.jumpiness {
            let jumps = ["return", "return X", "return V, 1", "raise OSError", "break", "continue", "continue"];
            self.line(depth + 1, &jumps[..if in_loop { 7 } else { 4 }]);
        }
    }

    fn maybe(&mut self, depth: usize, heads: &[&str], in_loop: bool) {
        if self.random.bool() {
            self.block(depth, heads, in_loop);
        }
    }

    fn statement(&mut self, depth: usize, in_loop: bool) {
        match self.random.usize(if depth > 3 { 10 } else { depth - 1 }..20) {
            0..=4 => {
                self.block(depth, &["if ?:", "if ?:  # why", "# about it\nif (?):"], in_loop);
                if self.random.u8(..4) == 0 {
                    self.block(depth, &["elif ?:"], in_loop);
                }
                self.maybe(depth, &["else:", "else:  # not so"], in_loop);
            }
            5 | 6 => {
                self.block(depth, &["for V in range(tick() % 3):", "for _ in 'ab':", "while flip() and (?):"], true);
                if self.random.u8(..4) == 0 {
                    self.block(depth, &["else:"], in_loop);
                }
            }
            7 => {
                self.block(depth, &["try:"], in_loop);
                self.block(depth, &["except OSError:", "except OSError as e:"], in_loop);
                self.maybe(depth, &["else:", "finally:"], in_loop);
            }
            8 => self.block(depth, &["with guard():", "with guard() as V:"], in_loop),
            9 => {
                self.line(depth, &["match tick() % 3:"]);
                self.block(depth + 1, &["case 0:", "case V if ?:"], in_loop);
                self.maybe(depth + 1, &["case 1:", "case _:", "case V:"], in_loop);
            }
            10 | 11 if self.yields => self.line(depth, &["yield X", "V = yield X"]),
            10 | 11 if self.has_closures => self.line(
                depth,
                &[
                    "later(lambda: V)",
                    "def inner():\n    nonlocal b\n    b += 1\nlater(inner)",
                    "later((V for _ in 'a').__iter__)",
                ],
            ),
            12 => self
                .line(depth, &["V, V = X, X", "V += X", "V += X", "del d", "pass", "if ?: V = X", "note('''a\n b''')"]),
            13..=15 => self.line(depth, &["note(X)"]),
            _ => self.line(depth, &["V = X", "V = 3"]),
        }
    }
}
