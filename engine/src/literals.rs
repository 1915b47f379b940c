//! What a literal is worth, and what the code around it uses it for.

use refactor_languages::tree::{Kind, Role};

use crate::node::Node;

#[derive(Clone, Copy)]
pub enum Purpose<'p> {
    /// The operator reads as if the literal stood on its right.
    Compared {
        with: Node<'p>,
        operator: &'p str,
    },
    /// One of the values that something is looked for among.
    Among(Node<'p>),
    /// Stored in a variable, a field or an entry.
    Stored(Node<'p>),
    /// The default of a parameter.
    Default(Node<'p>),
    Argument {
        call: Node<'p>,
    },
    Operand {
        with: Node<'p>,
        operator: &'p str,
    },

    Other,
}

impl<'p> Node<'p> {
    pub fn number(self) -> Option<f64> {
        let digits = self.content().replace(['_', ' '], "").to_lowercase();
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| digits.starts_with(prefix));
        let value = match radix {
            Some((prefix, radix)) => u128::from_str_radix(&digits[prefix.len()..], radix).ok().map(|it| it as f64),
            None => digits.parse().ok(),
        };
        value.filter(|_| self.kind() == Kind::Number)
    }

    /// Whether two literals are spelt alike, but for quotes and separators. So `1` and `1.0` differ.
    pub fn equals(self, other: Self) -> bool {
        let spelling = |node: Self| match node.kind() {
            Kind::Text => (node.text().split(['"', '\'']).next().unwrap_or_default(), node.content().to_owned()),
            _ => ("", node.text().replace('_', "")),
        };
        let type_of = |node: Self| node.file.syntax.type_of(node.text());
        self.is_literal()
            && self.kind() == other.kind()
            && spelling(self) == spelling(other)
            && type_of(self) == type_of(other)
    }

    pub fn purpose(self) -> Purpose<'p> {
        let parent = self.parent();
        let purpose = match parent.kind() {
            Kind::Compare => self.beside().map(|(with, operator, on_right)| {
                let mirrored =
                    [("<", ">"), (">", "<"), ("<=", ">="), (">=", "<="), ("in", "holds"), ("not in", "holds")];
                let flipped = mirrored.into_iter().find(|pair| pair.0 == operator && !on_right);
                Purpose::Compared { with, operator: flipped.map_or(operator, |pair| pair.1) }
            }),
            Kind::List if parent.parent().kind() == Kind::Compare => parent
                .beside()
                .filter(|(_, operator, on_right)| *on_right && operator.ends_with("in"))
                .map(|it| Purpose::Among(it.0)),
            Kind::Arithmetic | Kind::Update => {
                self.beside().map(|(with, operator, _)| Purpose::Operand { with, operator })
            }
            Kind::Case if self.role() == Role::Part => {
                let subject =
                    parent.ancestors().find(|it| it.kind() == Kind::Switch).and_then(|it| it.child(Role::Value));
                subject.map(|with| Purpose::Compared { with, operator: "==" })
            }
            Kind::Assign => parent.child(Role::Target).map(Purpose::Stored),
            Kind::Pair if self.role() == Role::Value => parent.child(Role::Key).map(Purpose::Stored),
            Kind::Parameter(_) => Some(Purpose::Default(parent)),

            _ => self.receiving_call().map(|call| Purpose::Argument { call }),
        };
        purpose.unwrap_or(Purpose::Other)
    }

    /// The operand next to this one, the operator between them, and whether this one is on the right.
    fn beside(self) -> Option<(Self, &'p str, bool)> {
        let parts: Vec<Self> = self.parent().children().collect();
        parts.windows(3).filter(|parts| parts[1].kind() == Kind::Operator).find_map(|parts| {
            let other = [(parts[2], parts[0]), (parts[0], parts[2])].into_iter().find(|pair| pair.0 == self)?.1;
            // Strict equality has the same purpose as any other.
            let operator = parts[1].text().strip_suffix('=').filter(|it| ["==", "!="].contains(it));
            Some((other, operator.unwrap_or(parts[1].text()), parts[2] == self))
        })
    }

    /// The word that says what an expression holds: its name, field, key or function. Else empty.
    pub fn topic(self) -> &'p str {
        let inner = |node: &Self| match node.kind() {
            Kind::Call => node.child(Role::Callee),
            Kind::Index => node.child(Role::Key).filter(|key| key.kind() == Kind::Text).or(node.child(Role::Object)),
            _ => None,
        };
        let core = std::iter::successors(Some(self), inner).last().unwrap_or(self);
        if core.kind() == Kind::Text { core.content() } else { core.name() }
    }
}
