//! The progress bar. It is drawn only on a terminal, and makes way for any other output.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const COUNTED: &str = "{spinner} {msg} {pos}/{len} {wide_bar} {elapsed}";
const UNCOUNTED: &str = "{spinner} {msg} {elapsed}";

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn show(what: &'static str, done: usize, total: usize) {
    let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    let bar = bar.get_or_insert_with(ProgressBar::no_length);
    if bar.is_hidden() {
        return;
    }
    bar.update(|state| {
        state.set_len(total as u64);
        state.set_pos(done as u64);
    });
    if bar.message() != what {
        let template = if total == 0 { UNCOUNTED } else { COUNTED };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        bar.set_message(what);
        bar.enable_steady_tick(Duration::from_millis(120));
    }
}

pub fn clear() {
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}
