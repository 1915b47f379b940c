//! Drains a pipe, so that its writer never blocks, and keeps the end.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

pub const KEPT_BYTES: usize = 8 << 20;
/// How long to wait for a pipe to close. A live program keeps it open.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Tail(Arc<(Mutex<Kept>, Condvar)>);

#[derive(Default)]
struct Kept {
    bytes: VecDeque<u8>,
    closed: bool,
}

impl Tail {
    pub fn of(pipe: Option<impl Read + Send + 'static>) -> Self {
        let tail = Self::default();
        let mut writer = tail.clone();
        thread::spawn(move || {
            if let Some(mut pipe) = pipe {
                let _ = io::copy(&mut pipe, &mut writer);
            }
            let (kept, closing) = &*writer.0;
            kept.lock().unwrap_or_else(PoisonError::into_inner).closed = true;
            closing.notify_all();
        });
        tail
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (kept, closing) = &*self.0;
        let kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = closing.wait_timeout_while(kept, PATIENCE, |kept| !kept.closed);
        waited.unwrap_or_else(PoisonError::into_inner).0.bytes.make_contiguous().to_vec()
    }
}

impl Write for Tail {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let bytes = &mut self.0.0.lock().unwrap_or_else(PoisonError::into_inner).bytes;
        bytes.extend(more);
        bytes.drain(..bytes.len().saturating_sub(KEPT_BYTES));
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
