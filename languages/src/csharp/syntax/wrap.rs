//! The two methods that go in front of a wrapped one: that which callers reach, and the new path.

use crate::wrap::Wrap;

pub fn write(wrap: &Wrap<'_>) -> String {
    wrap.body.into()
}
