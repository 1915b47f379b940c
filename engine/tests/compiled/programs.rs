//! Seeded random methods that are dense with what makes moving statements hard.

use fastrand::Rng;

const START: &str = "struct Tally { public int N; public void Add(int n) { N += n; } }
static int shared, calls;
static int Risky(int n) { if (++calls % 4 == 0) throw new InvalidOperationException(); return n + 1; }
static int Work(int a, ref int b)
{
int c = 1;
int d;
var tally = new Tally();
var later = new List<Func<int>>();
d = 2;";
const END: &str = "foreach (var read in later) Say(read());
return a + 3 * c + tally.N;
}
static void Main()
{
for (int n = 0; n < 6; n++)
{
try { Say(Work(n, ref shared)); } catch (InvalidOperationException) { Say(-1); }
Say(shared);
}
}";

/// The inside of a class, and the lines of it, counted from 0, that differ from seed to seed.
pub fn program(seed: u64) -> (String, std::ops::Range<u32>) {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        lines: Vec::new(),
        names: ["a", "b", "c", "d"].map(String::from).into(),
    };
    writer.statements(5, 0, false);
    let first = START.lines().count() as u32;
    (format!("{START}\n{}\n{END}", writer.lines.join("\n")), first..first + writer.lines.len() as u32)
}

struct Writer {
    random: Rng,
    lines: Vec<String>,
    /// The variables in sight.
    names: Vec<String>,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names[self.random.usize(..self.names.len())].clone()
    }

    fn block(&mut self, head: String, depth: u8, in_loop: bool) {
        let (known, count) = (self.names.len(), self.random.u8(1..4));
        self.lines.extend([head, "{".into()]);
        self.statements(count, depth + 1, in_loop);
        self.lines.push("}".into());
        self.names.truncate(known);
    }

    fn statements(&mut self, count: u8, depth: u8, in_loop: bool) {
        for _ in 0..count {
            let (one, other, new) = (self.name(), self.name(), format!("v{}", self.lines.len()));
            let line = match self.random.u8(..if depth < 2 { 19 } else { 13 }) {
                0 => format!("{one} = {other} + 1;"),
                1 => format!("{one} += {other} % 5;"),
                2 => format!("{one} = Risky({other});"),
                3 => format!("Say({one});"),
                4 => format!("tally.Add({one});"),
                5 => "shared++;".into(),
                6 | 7 => {
                    self.names.push(new.clone());
                    format!("var {new} = {one} * 2;")
                }
                8 if one != "b" => format!("later.Add(() => {one}{});", if self.random.bool() { "++" } else { "" }),
                9 => "if (later.Count > 0) Say(later[0]());".into(),
                10 if in_loop => format!("if ({one} % 3 == 0) break;"),
                11 if in_loop => format!("if ({one} % 2 == 0) continue;"),
                8 | 10..=12 => format!("if ({one} % 4 == 3) return {other};"),
                13 | 14 => {
                    self.block(format!("if ({one} % 2 == 0)"), depth, in_loop);
                    continue;
                }
                15 | 16 => {
                    self.block(format!("for (int {new} = 0; {new} < 3; {new}++)"), depth, true);
                    continue;
                }
                kind => {
                    self.block("try".into(), depth, in_loop);
                    format!(
                        "{} {{ Say({one}); }}",
                        if kind == 17 { "finally" } else { "catch (InvalidOperationException)" }
                    )
                }
            };
            self.lines.push(line);
        }
    }
}
